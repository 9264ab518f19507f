-- The stored forms of neighbourhoods. See `docs/snapshots/space.md`.

local cellStore = require("space.cell_store")
local forms = require("base.forms")
local linking = require("space.linking")
local links = require("collections.links")
local native = require("base.native")
local neighborhood = require("space.neighborhood")

---@param locator? Locator|CellStore
---@param saving Saving
---@return table? stored The store, or else the list of a Trajectory's cells.
local function saveLocator(locator, saving)
	return locator and not locator.kind and locator.handles or saving.as("CellStore", locator)
end

---Call this when all cells have been loaded.
---@param stored? table
---@param loading Loading
---@return Locator?
local function loadLocator(stored, loading)
	if not stored or loading.tagOf(stored) then return stored end
	return (cellStore.locator(stored))
end

---@param self Topology
---@param fields table
---@param loading Loading
local function loadTopology(self, fields, loading)
	local packed, weights = fields.links, fields.weights
	loading.check(fields.rows == 0 or packed and fields.target, "a neighborhood lacks its links")
	loading.check(fields.rows == (packed and native.neighbors_rows(packed) or 0), "a neighborhood lacks rows")
	loading.check(
		type(weights) ~= "table" or packed and #weights == native.neighbors_total(packed),
		"a neighborhood lacks weights"
	)
	self.rows, self.links, self.target, self.weights = fields.rows, packed, fields.target, weights
	self.copies, self.own = fields.copies, fields.own
end

forms.define({
	tag = "Topology",
	version = 1,
	fields = {
		rows = "integer",
		links = "neighbors?",
		target = "CellStore|Cell[]?",
		weights = "number|number[]?",
		copies = "table?",
		own = "table?",
	},
	save = function(self, saving)
		return {
			rows = self.rows,
			links = self.links,
			target = saveLocator(self.target, saving),
			weights = self.weights,
			copies = self.copies,
			own = self.own,
		}
	end,
	load = loadTopology,
	finish = function(self, fields, loading) self.target = loadLocator(fields.target, loading) end,
})

forms.define({
	tag = "Neighborhood",
	version = 1,
	metatable = neighborhood.metatable,
	own = links.KEYS .. " topology_ topologyRow_",
	fields = {
		cells = "CellList|Cell[]",
		weights = "number|number[]",
		topology = "Topology?",
		row = "integer?",
	},
	save = function(self, saving)
		local source, cells, weights = rawget(self, "topology_"), self:settle_()
		return {
			cells = cells,
			weights = weights,
			topology = saving.as("Topology", source),
			row = source and self.topologyRow_,
		}
	end,
	load = function(self, fields)
		links.fill(self, fields.cells, fields.weights)
		self.topology_, self.topologyRow_ = fields.topology, fields.row
	end,
})

forms.define({
	tag = "NeighborhoodRule",
	version = 1,
	fields = {
		source = "CellStore|Cell[]",
		target = "CellStore|Cell[]",
		window = "table?",
		corners = "boolean?",
		shares = "boolean?",
		filter = "function?",
		weight = "function?",
	},
	save = function(self, saving)
		return {
			source = saveLocator(self.source, saving),
			target = saveLocator(self.target, saving),
			window = self.window,
			corners = self.corners,
			shares = self.shares,
			filter = self.filter,
			weight = self.weight,
		}
	end,
	finish = function(self, fields, loading)
		self.source, self.target = loadLocator(fields.source, loading), loadLocator(fields.target, loading)
	end,
})

forms.define({
	tag = "NeighborhoodOnDemand",
	version = 1,
	fields = { rule = "NeighborhoodRule", row = "integer" },
	save = function(recipe, saving)
		return { rule = saving.as("NeighborhoodRule", recipe.rule), row = recipe.row }
	end,
	make = function(fields) return linking.onDemand(fields.rule, fields.row) end,
})
