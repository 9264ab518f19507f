-- The run's random generator, from which every draw comes.

local host = require("base.host")
local session = require("base.session")
local native = require("base.native")

local stream = {}

local settings = host.settings
local replaysTerraME = settings.rng == "terrame"
local index, integer, unit = native.random_index, native.random_integer, native.random_unit

---@type Handle
local main = native.random_new()
native.random_seed(main, settings.seed, replaysTerraME)
stream.main = main

---The seed that repeats this run when given to `--seed`.
stream.seed = settings.seed

local seededByModel = false

---Seeds the generator for the model. `--seed` replaces the first such seed, or else every
---replicate of a model that sets its own would be the same run.
---@param seed integer
function stream.reseed(seed)
	if not seededByModel then
		seededByModel = true
		if settings.seedWins and seed ~= settings.seed then
			host.note(string.format("note: --seed %d replaces the model's own seed, %d", settings.seed, seed))
		end
		stream.seed = settings.seedWins and settings.seed or seed
		seed = stream.seed
		host.seeded(seed)
	end
	stream.seedExactly(seed)
end

---Seeds the generator, whatever `--seed` says.
---@param seed integer
function stream.seedExactly(seed) native.random_seed(main, seed, replaysTerraME) end

---Whether anything has been drawn since the run was seeded.
---@return boolean
function stream.isUsed() return native.random_is_used(main, stream.seed, replaysTerraME) end

session.lasting.random = {
	save = function()
		local generator = native.random_new()
		native.random_copy(generator, main)
		return { generator = generator, seed = stream.seed, seededByModel = seededByModel }
	end,
	restore = function(saved)
		native.random_copy(main, saved.generator)
		stream.seed, seededByModel = saved.seed, saved.seededByModel
		host.seeded(saved.seed)
	end,
}

---The generator for a new distribution. Only TerraME gives each its own.
---@return Handle
function stream.fork() return replaysTerraME and native.random_fork(main) or main end

---Generators that are free to hold a copy of the main one.
---@type Handle[]
local spares = {}

---Calls a function, and then takes back its draws: looking at a model must not change it.
---@param action function
---@return any result
---@return any second
function stream.aside(action, ...)
	local saved = table.remove(spares) or native.random_new()
	native.random_copy(saved, main)
	local result, second = action(...)
	native.random_copy(main, saved)
	spares[#spares + 1] = saved
	return result, second
end

---A number from zero up to, but not including, one.
---@return number
function stream.unit() return (unit(main)) end

---@param low integer
---@param high integer
---@return integer
function stream.integer(low, high) return (integer(main, low, high)) end

---A position from one to `count`.
---@param count integer
---@return integer
function stream.index(count) return (index(main, count)) end

---Puts a list in random order, with the draws of the engine's own shuffle.
---@param list any[]
function stream.shuffle(list)
	for last = #list, 2, -1 do
		local other = index(main, last)
		list[last], list[other] = list[other], list[last]
	end
end

return stream
