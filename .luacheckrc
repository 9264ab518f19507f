std = "max"
max_line_length = false -- StyLua's job
self = false

-- The API is a set of globals. In `lua` and `models`, lua-language-server checks their names.
allow_defined = true
ignore = { "111", "112", "113", "131" }

-- These change the standard library on purpose.
exclude_files = { "tests/stored" } -- Checkpoints depend on their bytes.
files["tests"] = { ignore = { "122" } }
