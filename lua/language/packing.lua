-- `string.pack`, `string.packsize` and `string.unpack`, as section 6.4.2 of Lua 5.3's manual has them.

local coerce = require("language.coerce")
local errors = require("base.errors")
local ffi = require("ffi")

local packing = {}

---@class PackedField
---@field kind "signed"|"unsigned"|"float"|"fixed"|"counted"|"ended"|"filler"
---@field size integer In bytes. For a counted string, that of its count.
---@field alignment integer
---@field isLittle boolean

---The kind and the usual size of each option.
local OPTIONS = {
	b = { "signed", 1 },
	h = { "signed", 2 },
	i = { "signed", 4 },
	l = { "signed", 8 },
	j = { "signed", 8 },
	B = { "unsigned", 1 },
	H = { "unsigned", 2 },
	I = { "unsigned", 4 },
	L = { "unsigned", 8 },
	J = { "unsigned", 8 },
	T = { "unsigned", 8 },
	f = { "float", 4 },
	d = { "float", 8 },
	n = { "float", 8 },
	s = { "counted", 8 },
	c = { "fixed" },
	z = { "ended", 0 },
	x = { "filler", 1 },
}

local IS_LITTLE = ffi.abi("le")
local ORDERS = { ["<"] = true, [">"] = false, ["="] = IS_LITTLE }
local FLOATS = { [4] = ffi.new("float[1]"), [8] = ffi.new("double[1]") }

---@param format string
---@param at integer
---@return string letter
---@return integer? size The one that is written after the letter.
---@return integer after
local function readOption(format, at)
	local letter = string.sub(format, at, at)
	local digits = string.match(format, "^[iIsc!](%d+)", at) or ""
	local size = tonumber(digits)
	if size and letter ~= "c" and (size < 1 or size > 16) then
		errors.fail("integral size (" .. digits .. ") out of limits [1,16]")
	end
	if letter == "c" and not size then errors.fail("missing size for format option 'c'") end
	return letter, size, at + 1 + #digits
end

---@param format any
---@param name string
---@return PackedField[]
local function parse(format, name)
	format = coerce.text(format, 1, name)
	local fields, at, isLittle, mostAligned = {}, 1, IS_LITTLE, 1
	while at <= #format do
		local onlyAligns = string.sub(format, at, at) == "X"
		local letter, size, after = readOption(format, onlyAligns and at + 1 or at)
		at = after
		local option = OPTIONS[letter]
		if onlyAligns and (not option or letter == "c" or letter == "z") then
			coerce.refuse(1, name, "invalid next option for option 'X'")
		elseif option then
			size = size or option[2]
			local alignment = letter == "c" and 1 or math.max(math.min(size, mostAligned), 1)
			if bit.band(alignment, alignment - 1) ~= 0 then
				coerce.refuse(1, name, "format asks for alignment not power of 2")
			end
			fields[#fields + 1] = {
				kind = onlyAligns and "filler" or option[1],
				size = onlyAligns and 0 or size,
				alignment = alignment,
				isLittle = isLittle,
			}
		elseif letter == "!" then
			mostAligned = size or 8
		elseif ORDERS[letter] ~= nil then
			isLittle = ORDERS[letter]
		elseif letter ~= " " then
			errors.fail("invalid format option '" .. letter .. "'")
		end
	end
	return fields
end

---@param number integer
---@param field PackedField
---@return string
local function integerBytes(number, field)
	local bytes = {}
	for at = 1, field.size do
		-- Lua's integers have eight bytes, beyond which an unsigned one has zeros.
		bytes[at] = at > 8 and field.kind ~= "signed" and 0 or number % 256
		number = math.floor(number / 256)
	end
	local packed = string.char(table.unpack(bytes))
	return field.isLittle and packed or string.reverse(packed)
end

---@param packed string
---@param field PackedField
---@return integer
local function integerOf(packed, field)
	local bytes = { string.byte(field.isLittle and packed or string.reverse(packed), 1, -1) }
	local width, isSigned = math.min(field.size, 8), field.kind == "signed"
	local isNegative = (isSigned or width == 8) and bytes[width] >= 128
	for at = 9, field.size do
		if bytes[at] ~= (isNegative and isSigned and 255 or 0) then
			errors.fail(field.size .. "-byte integer does not fit into Lua Integer")
		end
	end
	local number = isNegative and -1 or 0
	for at = width, 1, -1 do
		number = number * 256 + bytes[at]
	end
	return number
end

---@param field PackedField
---@param value any
---@param at integer The value's position among the arguments.
---@return string
local function encode(field, value, at)
	local kind, size = field.kind, field.size
	if kind == "float" then
		FLOATS[size][0] = coerce.number(value, at, "pack")
		local packed = ffi.string(FLOATS[size], size)
		return field.isLittle == IS_LITTLE and packed or string.reverse(packed)
	elseif kind == "signed" or kind == "unsigned" then
		local number, lowest = coerce.whole(value, at, "pack"), kind == "signed" and -256 ^ size / 2 or 0
		if size < 8 and (number < lowest or number >= lowest + 256 ^ size) then
			coerce.refuse(at, "pack", (kind == "signed" and "integer" or kind) .. " overflow")
		end
		return integerBytes(number, field)
	end

	local text = coerce.text(value, at, "pack")
	if kind == "fixed" then
		if #text > size then coerce.refuse(at, "pack", "string longer than given size") end
		return text .. string.rep("\0", size - #text)
	elseif kind == "counted" then
		if #text >= 256 ^ size then coerce.refuse(at, "pack", "string length does not fit in given size") end
		return integerBytes(#text, field) .. text
	end
	if string.find(text, "\0", 1, true) then coerce.refuse(at, "pack", "string contains zeros") end
	return text .. "\0"
end

---@param data string
---@param offset integer
---@param size integer
---@return string
local function take(data, offset, size)
	if size < 0 or offset + size > #data then coerce.refuse(2, "unpack", "data string too short") end
	return string.sub(data, offset + 1, offset + size)
end

---@param field PackedField
---@param data string
---@param offset integer How many bytes come before the field.
---@return any value Nil for a filler.
---@return integer length
local function decode(field, data, offset)
	local kind, size, packed = field.kind, field.size, take(data, offset, field.size)
	if kind == "filler" then return nil, size end
	if kind == "fixed" then return packed, size end
	if kind == "float" then
		ffi.copy(FLOATS[size], field.isLittle == IS_LITTLE and packed or string.reverse(packed), size)
		-- The bits of some NaNs mean other types to LuaJIT.
		local number = FLOATS[size][0]
		return number == number and number or 0 / 0, size
	elseif kind == "ended" then
		local zero = string.find(data, "\0", offset + 1, true)
		if not zero then coerce.refuse(2, "unpack", "unfinished string for format 'z'") end
		return take(data, offset, zero - offset - 1), zero - offset
	end
	local number = integerOf(packed, field)
	if kind == "counted" then return take(data, offset + size, number), size + number end
	return number, size
end

---@param format string
---@param ... any
---@return string
function packing.pack(format, ...)
	local values, used, pieces, length = { ... }, 0, {}, 0
	for at, field in ipairs(parse(format, "pack")) do
		local isFiller = field.kind == "filler"
		used = used + (isFiller and 0 or 1)
		pieces[at] = string.rep("\0", -length % field.alignment)
			.. (isFiller and string.rep("\0", field.size) or encode(field, values[used], used + 1))
		length = length + #pieces[at]
	end
	return table.concat(pieces)
end

---@param format string
---@return integer
function packing.packsize(format)
	local length = 0
	for _, field in ipairs(parse(format, "packsize")) do
		if field.kind == "counted" or field.kind == "ended" then
			coerce.refuse(1, "packsize", "variable-length format")
		end
		length = length + -length % field.alignment + field.size
	end
	return length
end

---@param format string
---@param data string
---@param start? integer
---@return any ... The values, and then the position after them.
function packing.unpack(format, data, start)
	data, start = coerce.text(data, 2, "unpack"), coerce.whole(start, 3, "unpack", 1)
	local values, offset = {}, start < 0 and #data + start or start - 1
	if offset < 0 or offset > #data then coerce.refuse(3, "unpack", "initial position out of string") end
	for _, field in ipairs(parse(format, "unpack")) do
		offset = offset + -offset % field.alignment
		local value, length = decode(field, data, offset)
		values[#values + 1], offset = value, offset + length
	end
	values[#values + 1] = offset + 1
	return table.unpack(values)
end

return packing
