-- The numbers by which the engine tells the Societies in one space apart.

local societyNumbers = {}

local NOBODY = 2 ^ 30

---@class SocietyNumbers
---@field tags table<any, integer> By Society.
---@field tagged integer

---The tag of a newcomer's parent.
---@param record SocietyNumbers
---@param parent any
---@return integer
function societyNumbers.of(record, parent)
	if not parent then return 0 end
	if not record.tags[parent] then
		record.tagged = record.tagged + 1
		record.tags[parent] = record.tagged
	end
	return record.tags[parent]
end

---The tag to ask for: zero means all, and a Society that has never entered gets one that nobody has.
---@param record SocietyNumbers
---@param society? Society
---@return integer
function societyNumbers.wanted(record, society) return society and (record.tags[society] or NOBODY) or 0 end

return societyNumbers
