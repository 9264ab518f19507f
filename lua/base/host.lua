---@meta
-- The types of what Rust gives the API, in `src/host/services.rs`.

---@class Settings
---@field seed integer
---@field seedWins boolean Whether `seed` governs the seeds that the model sets.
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
---@field calls? Frame[] With their variables, in a session with a prompt.

---@class Translation
---@field plain? string
---@field inlined? string
---@field wrapped? boolean Whether the chunk takes the helpers and returns the function.
---@field usesPast? boolean
---@field keepsPast? boolean
---@field refusal? string Why the source cannot run.
---@field line? integer

---@class Host
---@field settings Settings
---@field initialDir string
---@field terminal boolean Whether standard output is a terminal.
---@field natives table<string, {signature: string, address: lightuserdata, creates: boolean}>
---@field services fun(): table<string, function> Each gives true and its results, or false and a message.
---@field module fun(name: string): function
---@field sample fun(path: string): string? A file of the sample modules.
---@field translate fun(source: string, path?: string): Translation
---@field declare fun(names: string[]) Tells Rust what models can call.
---@field isRetired fun(name: string): boolean Whether a global is from TerraME 1.x.
---@field closest fun(word: string, options: string[]): string?
---@field sourceLine fun(path: string, line: integer): string?
---@field warn fun(incident: Incident)
---@field complain fun(incident: Incident): string Shows an error, and gives its text.
---@field readLine fun(prompt: string, complete: fun(path: string): string[]): string|false|nil False after Ctrl-C.
---@field apiSources fun(): table<string, string> The text of each module.
---@field note fun(text: string)
---@field say fun(text: string) Like `note`, even in a quiet run.
---@field suspect fun(place: string) Names the line to blame if the engine runs out of memory.
---@field seeded fun(seed: integer)
---@field hideProgress fun()
local host = {}

return host
