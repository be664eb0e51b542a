# For Compose too. These engines fetch nothing at start, as some others and the default plug-ins do.
use_default_settings:
  engines:
    keep_only: [bing, brave, duckduckgo, startpage, wikipedia]
engines:
  - {name: bing, disabled: false}
plugins: {}
search:
  formats: [html, json]
server:
  limiter: false # only Moot can reach it
