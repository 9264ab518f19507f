-- Copies and deletes the files that belong beside a data file, such as a Shapefile's `.dbf`.
--
-- `src/data/sidecars.rs` lists them by their endings. An ending that starts with a dot follows the
-- file's own extension, and any other replaces it.

local errors = require("base.errors")
local haveSameBytes = require("system.same_bytes")
local order = require("base.order")
local service = require("base.service")

local sidecars = {}

---@param owner File
---@param ending string
---@return string
local function pathOf(owner, ending)
	local folder, stem = owner:split()
	return ending:find("^%.") and owner.filename .. ending or folder .. stem .. "." .. ending
end

---The ending as an existing sidecar spells it, in small letters or in capitals.
---@param owner File
---@param ending string
---@return string?
local function spelling(owner, ending)
	return isFile(pathOf(owner, ending)) and ending
		or isFile(pathOf(owner, ending:upper())) and ending:upper()
		or nil
end

---Another file of the same name to which a sidecar belongs too.
---@param owner File
---@param formats string[] The extensions of the formats that have such a sidecar.
---@return string? path
local function sharer(owner, formats)
	for _, extension in ipairs(formats) do
		local found = extension ~= owner:extension():lower() and spelling(owner, extension)
		if found then return pathOf(owner, found) end
	end
end

---Copies a file with its sidecars. If it replaces a file, the old sidecars are deleted, since they
---describe other data.
---@param source File
---@param target File
function sidecars.copy(source, target)
	local copies, stale, targetFormats = {}, {}, service.sidecars(target.filename)
	for ending, formats in order.pairs(targetFormats) do
		local old = ending ~= "tview" and spelling(target, ending)
		stale[ending] = old and not sharer(target, formats) and pathOf(target, old) or nil
	end
	for ending in order.pairs(service.sidecars(source.filename)) do
		local own, old = spelling(source, ending), spelling(target, ending)
		if own then
			local from, to = pathOf(source, own), pathOf(target, old or own)
			local other = old and sharer(target, targetFormats[ending] or {})
			if other and not haveSameBytes(from, to) then
				errors.fail(
					"the copy would replace '" .. to .. "', which belongs to '" .. other .. "'",
					"choose another name"
				)
			end
			copies[to], stale[ending] = from, nil
		end
	end

	-- The file itself goes first, so that nothing changes if it cannot be copied.
	service.copyFile(source.filename, target.filename)
	for to, from in order.pairs(copies) do
		service.copyFile(from, to)
	end
	for _, path in order.pairs(stale) do
		service.deleteFile(path)
	end
end

---Deletes a file, with the sidecars that belong to no other.
---@param owner File
function sidecars.delete(owner)
	service.deleteFile(owner.filename)
	for ending, formats in order.pairs(service.sidecars(owner.filename)) do
		local found = spelling(owner, ending)
		if found and not sharer(owner, formats) then service.deleteFile(pathOf(owner, found)) end
	end
end

return sidecars
