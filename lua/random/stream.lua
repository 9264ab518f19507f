-- The run's random generator, from which every draw comes.

local host = require("base.host")
local native = require("base.native")

local stream = {}

local settings = host.settings
local replaysTerraME = settings.rng == "terrame"
local index, integer, unit = native.random_index, native.random_integer, native.random_unit

---@type Handle
local main = native.random_new()
native.random_seed(main, settings.seed, replaysTerraME)
stream.main = main

---Whether the run draws the numbers that TerraME would.
stream.replaysTerraME = replaysTerraME

---The seed that repeats this run when given to `--seed`.
stream.seed = settings.seed

---Whether the user gave `--seed`, which then overrides the seeds that the model sets.
local isSeedForced = settings.seedWins

---The first seed that the model set.
---@type integer?
local firstSeed

---The seed to use when the model sets one. Under `--seed`, the model's first seed is replaced by the
---run's, and any other is shifted by an amount derived from the run's. So equal seeds stay equal and
---different ones stay different. If the run's seed is the model's own first one, none is changed.
---@param seed integer
---@return integer
local function effectiveSeed(seed)
	if firstSeed == stream.seed then return seed end
	if seed == firstSeed then return stream.seed end
	local source = native.random_new()
	native.random_seed(source, stream.seed, false)
	return integer(source, 0, 2 ^ 52) + seed
end

---Seeds the generator as the model asks, unless `--seed` overrides that. Without the override,
---all replicates of a model that sets its own seed would be the same run.
---@param seed? integer Default: a number drawn from the generator.
function stream.reseed(seed)
	local chosen = seed or index(main, 2 ^ 30)
	if not firstSeed then
		if isSeedForced and chosen ~= stream.seed then
			host.note(string.format("note: --seed %d replaces the model's own seed, %d", stream.seed, chosen))
		end
		firstSeed, stream.seed = chosen, isSeedForced and stream.seed or chosen
		host.seeded(stream.seed)
		return stream.seedExactly(stream.seed)
	end
	stream.seedExactly(seed and effectiveSeed(seed) or chosen)
end

---Seeds the generator, whatever `--seed` says.
---@param seed integer
function stream.seedExactly(seed) native.random_seed(main, seed, replaysTerraME) end

---The first seed that the model has set, whatever `--seed` says.
---@return integer?
function stream.modelSeed() return firstSeed end

---Whether anything has been drawn since the run was seeded.
---@return boolean
function stream.isUsed() return native.random_is_used(main, stream.seed, replaysTerraME) end

---The fields of the record `RandomState`.
---@return table
function stream.save()
	return { generator = main, seed = stream.seed, firstSeed = firstSeed, governs = isSeedForced }
end

---@param saved table
function stream.restore(saved)
	native.random_copy(main, saved.generator)
	stream.seed, firstSeed = saved.seed, saved.firstSeed
	if saved.governs ~= nil then isSeedForced = saved.governs end
	host.seeded(saved.seed)
end

---The generator for a new distribution. It is the run's own, except under `--rng terrame`, where each has
---a separate one.
---@return Handle
function stream.fork() return replaysTerraME and native.random_fork(main) or main end

---Generators that are free to hold a copy of the main one.
---@type Handle[]
local spares = {}

---During `stream.undoingDraws`, the earlier state of each separate generator that has drawn.
---@type table<Handle, Handle>?
local originals

---Call this before a draw from a generator that `fork` gave.
---@param generator Handle
function stream.willDraw(generator)
	if not originals or originals[generator] then return end
	originals[generator] = native.random_new()
	native.random_copy(originals[generator], generator)
end

---Calls a function, and then puts the generators back as they were. Observers and the REPL use this,
---so that looking at a model does not change its results.
---@param action function
---@return any result
---@return any second
function stream.undoingDraws(action, ...)
	local saved = table.remove(spares) or native.random_new()
	native.random_copy(saved, main)
	local outer = originals
	originals = replaysTerraME and {} or nil
	local result, second = action(...)
	if originals then
		for generator, original in pairs(originals) do
			native.random_copy(generator, original)
		end
	end
	originals = outer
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
