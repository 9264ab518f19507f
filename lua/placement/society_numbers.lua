-- The numbers by which the engine tells apart the Societies whose agents are in one space.

local societyNumbers = {}

---A number that no Society has.
local NOBODY = 2 ^ 30

---@class SocietyNumbers
---@field parents any[] The Society, or other parent, that has each number.
---@field numbers table<any, integer> The inverse.

---The number for the parent of an agent that enters. Zero stands for no parent.
---@param record SocietyNumbers
---@param parent any
---@return integer
function societyNumbers.of(record, parent)
	if not parent then return 0 end
	if not record.numbers[parent] then
		table.insert(record.parents, parent)
		record.numbers[parent] = #record.parents
	end
	return record.numbers[parent]
end

---The number to search for. Zero finds all agents.
---@param record SocietyNumbers
---@param society? Society
---@return integer
function societyNumbers.wanted(record, society) return society and (record.numbers[society] or NOBODY) or 0 end

return societyNumbers
