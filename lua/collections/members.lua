-- The members of any CellularSpace, Trajectory, Society or Group, in its own order.

local gathering = require("store.gathering")

local members = {}

---The members themselves, which makes their handles. Do not change the list.
---@param collection Collection|table
---@return any[]
function members.list(collection)
	if collection.memberList_ then return (collection:memberList_()) end
	return collection[collection.members_]
end

---What each member gives for a name, if that can be had without a look at the members.
---@param collection Collection|table
---@param name any
---@return Column?
function members.storedColumn(collection, name) return collection.column_ and collection:column_(name) end

---What each member gives for a name. Do not write to it, and copy it to keep it.
---@param collection Collection|table
---@param name any
---@return Column
function members.column(collection, name)
	return members.storedColumn(collection, name) or gathering.column(members.list(collection), name)
end

return members
