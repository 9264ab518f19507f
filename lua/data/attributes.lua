-- What a file or a picture shows of each cell or agent: an attribute, or what its function gives.

local column = require("store.column")
local columns = require("data.columns")
local gathering = require("store.gathering")
local members = require("collections.members")
local native = require("base.native")
local object = require("base.object")

local attributes = {}

---@param value any
---@return boolean
local function isFunction(value) return type(value) == "function" end

---The value of each member, in the collection's order. An attribute that is in a column is read without
---making the members' tables. The result may be the store's own column, so do not change it or keep it.
---@param collection table A CellularSpace, Trajectory, Society or Group, or one Agent.
---@param name string
---@param positions? Handle The positions of the members to read, as an engine list. Default: all.
---@return Column
function attributes.read(collection, name, positions)
	local isOne = object.kind(collection) == "Agent"
	local stored = not isOne and members.storedColumn(collection, name)
	if stored and positions then stored = column.pick(stored, positions) end
	if stored and not columns.firstRow(stored, isFunction) then return stored end

	local list = isOne and { collection } or members.list(collection)
	if positions then
		local all = list
		list = {}
		for at = 1, native.indices_count(positions) do
			list[at] = all[native.indices_get(positions, at)]
		end
	end
	return (gathering.column(list, name, object.read))
end

return attributes
