-- The stored forms of social networks. See `docs/snapshots/agents.md`.

local forms = require("base.forms")
local links = require("collections.links")
local native = require("base.native")
local network = require("agents.social_network")
local networks = require("agents.network_strategies")
local object = require("base.object")

---@param self SocialNetwork
---@return table
local function saveNetwork(self)
	if self.packed_ then return { packed = self.packed_, position = self.position_ } end
	local agents, weights = links.copy(self)
	return { agents = agents, weights = weights, isSorted = self.sorted_ }
end

forms.define({
	tag = "SocialNetwork",
	version = 1,
	metatable = network.metatable,
	own = links.KEYS .. " seen_ sorted_ packed_ position_",
	fields = {
		agents = "Agent[]?",
		weights = "number|table?",
		isSorted = "boolean?",
		packed = "PackedLinks?",
		position = "integer?",
	},
	save = saveNetwork,
	load = function(self, fields, loading)
		loading.check(fields.agents or fields.packed and fields.position, "a SocialNetwork has no links")
		object.extend(self, network.fields(fields.agents, fields.packed, fields.position))
		links.fill(self, fields.agents, fields.weights or 1).sorted_ = fields.isSorted or false
	end,
})

forms.define({
	tag = "PackedLinks",
	version = 1,
	metatable = network.packedMetatable,
	fields = { name = "string", links = "links", agents = "Agent[]?", society = "Society?" },
	save = function(self)
		local rows = self.rows
		local agents = self.agents or rows.isDissolved and rows.handles or nil
		return {
			name = self.name,
			links = self.links,
			agents = agents,
			society = not agents and rows.society or nil,
		}
	end,
	load = function(self, fields, loading)
		self.name, self.links, self.agents = fields.name, fields.links, fields.agents
		self.rows = fields.society and loading.need(fields.society).rows_
		local count = self.agents and #self.agents or self.rows.count
		loading.check(native.network_fits(self.links, count), "a link leads to no agent")
	end,
})

forms.define({
	tag = "NetworkRule",
	version = 1,
	fields = {
		strategy = "string",
		society = "Society|Group?",
		probability = "number?",
		quantity = "integer?",
		filter = "function?",
		self = "boolean?",
		placement = "string?",
		neighborhood = "string?",
	},
	make = function(fields, loading)
		local strategy = networks.STRATEGIES[fields.strategy]
		loading.check(strategy and not strategy.whole, "a network has an unknown strategy")
		return networks.maker(object.extend({}, fields))
	end,
})
