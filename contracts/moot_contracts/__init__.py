"""What Moot's services say to each other. Within v1, fields are only ever added."""
