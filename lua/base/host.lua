---@meta
-- The types of what Rust gives the API, in `src/host/services`.

---@class Settings
---@field seed integer
---@field seedWins boolean Whether the user gave `seed`, which then also governs those that the model sets.
---@field rng "default"|"terrame"
---@field inline boolean
---@field strict boolean
---@field quiet boolean
---@field prompt boolean Whether there is a REPL.
---@field record boolean Whether the run keeps its pictures.

---@class Incident
---@field message string
---@field frames {path: string, line: integer}[] The modeller's active lines, innermost first.
---@field context? string What was going on.
---@field usage? boolean Whether the command line is at fault.
---@field calls? Frame[] The calls with their variables, if there is a REPL to show them.

---@class Translation
---@field plain? string Source that LuaJIT can compile.
---@field inlined? string The same with callbacks turned into loops, if it has any.
---@field wrapped? boolean Whether the chunk takes the helpers and returns the function.
---@field refusal? string Why the source cannot run.
---@field line? integer

---@class Host
---@field settings Settings
---@field initialDir string
---@field canCompile boolean Whether rules may run as machine code.
---@field terminal boolean Whether standard output is a terminal.
---@field natives table<string, {signature: string, address: lightuserdata, creates: boolean}>
---@field services fun(): table<string, function> Each gives true and its results, or false and a message.
---@field module fun(name: string): function? Loads a file of the API, if there is one of that name.
---@field sample fun(path: string): string? A file of the sample modules.
---@field translate fun(source: string, path?: string): Translation
---@field declare fun(names: string[]) Tells Rust what models can call.
---@field isRetired fun(name: string): boolean Whether a global is from TerraME 1.x.
---@field closest fun(word: string, options: string[]): string? The option that a word may be a misspelling of.
---@field sourceLine fun(path: string, line: integer): string?
---@field warn fun(incident: Incident)
---@field complain fun(incident: Incident): string Shows an error, and gives its text.
---@field readLine fun(prompt: string, complete: fun(path: string): string[]): string|false|nil False after Ctrl-C.
---@field apiSources fun(): table<string, string> The text of each module.
---@field note fun(text: string) Writes a line to standard error, unless the run is quiet.
---@field say fun(text: string) Like `note`, even in a quiet run.
---@field suspect fun(place: string) Names the line to blame if the engine runs out of memory.
---@field seeded fun(seed: integer) Tells Rust that the model has set a seed of its own.
---@field hideProgress fun() Clears the progress line, before the model prints.
local host = {}

---A module of the API if something has already loaded it, and otherwise nil.
---@type fun(name: string): any
ifLoaded = nil

return host
