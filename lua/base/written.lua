return require("language.streams")
