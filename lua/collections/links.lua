-- What a Neighborhood and a SocialNetwork share: a list of weighted links.
--
-- A removed link leaves `false` in its place, and tidying makes new lists. So a loop
-- that is under way never sees its list shift, and removing takes constant time.

local check = require("base.check")
local errors = require("base.errors")
local native = require("base.native")
local object = require("base.object")
local selection = require("collections.selection")
local tableNew = require("table.new")

local links = {}

---One weight for every link, or a weight for each.
---@alias Weights number|number[]

---@class Links: LinkHolder
---@field items_ any[]
---@field weights_ Weights
---@field holes_ integer
---@field positions_? table<any, integer> Made once the list is too long to search.
---@field living_? Handle Which links remain, made when a long list with holes is sampled.
local Links = {}
links.methods = Links

local type = type

local SHORT = 12

---The private fields that this file keeps in a list of links.
links.KEYS = "items_ weights_ holes_ positions_ living_"

---Gives a new object its links.
---@generic T
---@param self T|table
---@param items? any[] Nil leaves them to the function given to `links.loadLater`.
---@param weights Weights
---@return T
function links.fill(self, items, weights)
	self.items_, self.weights_, self.holes_ = items, weights, 0
	return self
end

---Adds to some getters one that fetches an object's links when they are first needed.
---@param getters Getters
---@param fetch fun(self: any): any[]
---@return Getters
function links.loadLater(getters, fetch)
	function getters.items_(self) return rawset(self, "items_", fetch(self)).items_ end
	return getters
end

---The list as it is, with `false` for each link that has been removed.
---@param self Links
---@return any[] items
---@return Weights weights
function links.slots(self) return self.items_, self.weights_ end

---@param self Links
---@return integer
function links.count(self) return #self.items_ - self.holes_ end

---@param weights Weights
---@param position integer
---@return number
function links.weight(weights, position)
	if type(weights) == "number" then return weights end
	return weights[position]
end

---@param self Links
---@param item any
---@return integer?
local function find(self, item)
	local items = self.items_
	if #items <= SHORT then
		for position = 1, #items do
			if items[position] == item then return position end
		end
		return nil
	end

	if not rawget(self, "positions_") then
		self.positions_ = {}
		for position, other in ipairs(items) do
			if other then self.positions_[other] = position end
		end
	end
	return self.positions_[item]
end

---@param self Links
---@param item any
---@return integer
local function locate(self, item)
	local position = find(self, check.is(1, item, self.holds_))
	if not position then errors.fail("the " .. self.holds_ .. " is not in this " .. object.kind(self)) end
	return position --[[@as integer]]
end

---@param self Links
---@param position integer
---@param weight number
local function store(self, position, weight)
	local weights = self.weights_
	if weights == weight then return end
	if type(weights) == "number" then
		self.weights_ = {}
		for at = 1, #self.items_ do
			self.weights_[at] = weights
		end
	end
	self.weights_[position] = weight
end

---Keeps only some links, in a new order.
---@param self Links
---@param positions integer[]
function links.keep(self, positions)
	local items, weights =
		tableNew(#positions + 1, 0), type(self.weights_) == "table" and tableNew(#positions + 1, 0)
	for at = 1, #positions do
		local position = positions[at]
		items[at] = self.items_[position]
		if weights then weights[at] = self.weights_[position] end
	end
	self.items_, self.weights_, self.holes_ = items, weights or self.weights_, 0
	if rawget(self, "positions_") then
		self.positions_, self.living_ = nil, nil
	end
end

---The positions of the links that have not been removed.
---@param self Links
---@return integer[]
function links.remaining(self)
	local items, count = self.items_, 0
	local positions = tableNew(#items, 0)
	for position = 1, #items do
		if items[position] then
			count, positions[count + 1] = count + 1, position
		end
	end
	return positions
end

---The links that have not been removed, in new lists.
---@param self Links
---@return any[] items
---@return Weights weights
function links.copy(self)
	local twin = links.fill({}, self.items_, self.weights_)
	links.keep(twin, links.remaining(self))
	return twin.items_, twin.weights_
end

---Closes the gaps that removed links have left.
---@param self Links
---@return any[] items
---@return Weights weights
function links.compact(self)
	if self.holes_ > 0 then links.keep(self, links.remaining(self)) end
	return self.items_, self.weights_
end

---The list itself, for a model that may change it.
---@param self Links
---@return any[]
function links.shareItems(self)
	self.positions_, self.living_ = nil, nil
	return (links.compact(self))
end

---A list with the weight of each link, for a model that may change it.
---@param self Links
---@return number[]
function links.shareWeights(self)
	local weights = {}
	for at = 1, #links.compact(self) do
		weights[at] = links.weight(self.weights_, at)
	end
	self.weights_ = weights
	return weights
end

---Removes the link at a position of the list.
---@param self Links
---@param position integer
function links.strike(self, position)
	if rawget(self, "positions_") then self.positions_[self.items_[position]] = nil end
	if rawget(self, "living_") then native.totals_strike(self.living_, position) end
	self.items_[position], self.holes_ = false, self.holes_ + 1
end

---Adds a link.
---@param item any
---@param weight? number Default: 1.
function Links:add(item, weight)
	if find(self, check.is(1, item, self.holds_)) then
		errors.fail("the " .. self.holds_ .. " is already in this " .. object.kind(self))
	end
	weight = check.maybe(2, weight, "number", 1)
	self:changed_()
	local position = #self.items_ + 1
	self.items_[position] = item
	store(self, position, weight)
	if rawget(self, "positions_") then
		self.positions_[item], self.living_ = position, nil
	end
end

---Removes a link.
---@param item any
---@return boolean? removed
function Links:remove(item)
	local position = find(self, check.is(1, item, self.holds_))
	if not position then
		return errors.warn("cannot remove the " .. self.holds_ .. ": it is not in this " .. object.kind(self))
	end
	self:changed_()
	links.strike(self, position)
	if self.holes_ > SHORT + #self.items_ / 2 then self:settle_() end
	return true
end

---Removes all links.
function Links:clear()
	self:changed_()
	links.keep(self, {})
end

---@param item any
---@return number
function Links:getWeight(item) return (links.weight(self.weights_, locate(self, item))) end

---@param item any
---@param weight number
---@return true
function Links:setWeight(item, weight)
	local position = locate(self, item)
	check.is(2, weight, "number")
	self:changed_()
	store(self, position, weight)
	return true
end

---@return boolean
function Links:isEmpty() return #self == 0 end

---One of the linked objects, at random.
---@return any
function Links:sample()
	local rank, items = selection.draw(self), self.items_
	if self.holes_ == 0 or self.sorted_ == false or not rawget(self, "positions_") then
		return self:settle_()[rank]
	end
	if not rawget(self, "living_") then
		self.living_ = native.totals_new()
		for position = 1, #items do
			native.totals_push(self.living_)
			if not items[position] then native.totals_strike(self.living_, position) end
		end
	end
	return items[native.totals_find(self.living_, rank)]
end

---@param self Links
---@param item any
---@return boolean
function links.contains(self, item) return find(self, check.is(1, item, self.holds_)) ~= nil end

return links
