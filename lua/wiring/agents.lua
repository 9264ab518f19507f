-- What `lua/agents` needs of higher floors.

local object = require("base.object")

---@type AgentsNeeds
return {
	readAgents = function(society)
		local records = require("data.records")
		local options = object.extend(
			require("system.file").readOptions(society),
			{ file = society.file, as = society.as, missing = society.missing, instance = society.instance }
		)
		local read = records.read(options)
		return read, function(row) return records.row(read, row) end
	end,
}
