return require("observe.text_tables")
