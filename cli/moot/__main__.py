from moot.main import main

main()
