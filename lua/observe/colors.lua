-- Colours, from names, red-green-blue lists and ColorBrewer's palettes.

local check = require("base.check")
local errors = require("base.errors")
local service = require("base.service")

local colors = {}

---@alias Color integer[] Red, green and blue, from 0 to 255.

---Each hue when light, plain and dark.
local HUES = {
	Blue = { 0xadd8e6, 0x0000ff, 0x000080 },
	Brown = { 0x805555, 0x804040, 0x6c3535 },
	Cyan = { 0x80ffff, 0x00ffff, 0x008080 },
	Gray = { 0xd2d2d2, 0xa0a0a0, 0x808080 },
	Green = { 0x99ff99, 0x00ff00, 0x008000 },
	Magenta = { 0xff80ff, 0xff00ff, 0x8b008b },
	Orange = { 0xffb400, 0xee9a00, 0xcd6700 },
	Purple = { 0x9b30ff, 0x7d26cd, 0x551a8b },
	Red = { 0xff6666, 0xff0000, 0x800000 },
	Yellow = { 0xffff99, 0xffff00, 0xffd700 },
}

local NAMED = { black = 0x000000, white = 0xffffff }
for hue, shades in pairs(HUES) do
	NAMED["light" .. hue], NAMED[hue:lower()], NAMED["dark" .. hue] = table.unpack(shades)
end

---Colours that stay distinct for colour-blind readers (Okabe and Ito).
local DISTINCT = { 0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x000000, 0xf0e442 }

---@param code integer
---@return Color
local function split(code) return { math.floor(code / 65536), math.floor(code / 256) % 256, code % 256 } end

---@param color any A name, `"#rrggbb"`, or red, green and blue.
---@return Color
function colors.one(color)
	if type(check.is("color", color, "string|table")) == "string" then
		local code = NAMED[color] or color:find("^#%x%x%x%x%x%x$") and tonumber(color:sub(2), 16)
		if not code then
			errors.fail("there is no color named '" .. color .. "'", errors.suggest(color, NAMED))
		end
		return split(code --[[@as integer]])
	end
	if #color ~= 3 then check.refuse("color", "red, green and blue, as in {255, 128, 0}", color) end
	local parts = {}
	for at = 1, 3 do
		parts[at] = check.integer("color", math.floor(check.finite("color", color[at]) + 0.5), 0, 255)
	end
	return parts
end

---Colours at even steps along some others.
---@param stops Color[]
---@param count integer
---@return Color[]
local function blend(stops, count)
	local blended = {}
	for at = 1, count do
		local position = (at - 1) / math.max(count - 1, 1) * (#stops - 1) + 1
		local from, to, share = stops[math.floor(position)], stops[math.ceil(position)], position % 1
		blended[at] = {}
		for part = 1, 3 do
			blended[at][part] = math.floor(from[part] + (to[part] - from[part]) * share + 0.5)
		end
	end
	return blended
end

---ColorBrewer's abbreviation for each word in TerraME's long names of palettes, by how the word starts.
local SHORT = {
	Blu = "Bu",
	Green = "Gn",
	Purpl = "Pu",
	Orang = "Or",
	Red = "Rd",
	Yellow = "Yl",
	Brown = "Br",
	Gray = "Gy",
	Grey = "Gy",
	Whit = "",
}
local PALETTES = {
	Dark = "Dark2",
	Bu = "Blues",
	Gn = "Greens",
	Gy = "Greys",
	Or = "Oranges",
	Pu = "Purples",
	Rd = "Reds",
	BrBuGn = "BrBG",
	PuYlGn = "PiYG",
	PuRdGn = "PRGn",
	-- TerraME misspells these two.
	BrBuGrens = "BrBG",
	YlOr = "YlOrRd",
}

---A palette by its own name, such as `YlGn`, or by TerraME's long ones, such as `YellowishGreens`.
---@param name string
---@param count integer
---@return Color[]?
local function palette(name, count)
	local short = name:gsub("%u%l+", function(word)
		for stem, code in pairs(SHORT) do
			if word:sub(1, #stem) == stem then return code end
		end
	end)
	return service.palette(name, count) or service.palette(PALETTES[short] or short, count)
end

---A colour for one more class: the first of the distinct ones that is free, or else one from a hash of
---their count.
---@param entries {color: Color}[]
---@return Color
function colors.another(entries)
	local isUsed = {}
	for _, entry in ipairs(entries) do
		isUsed[table.concat(entry.color, " ")] = true
	end
	for _, code in ipairs(DISTINCT) do
		if not isUsed[table.concat(split(code), " ")] then return split(code) end
	end
	return split(#entries * 0x3779b1 % 0x1000000)
end

---The colours of some classes, from a palette, a colour, or a list of colours.
---@param color any Default: distinct colours.
---@param count integer
---@param isRamp? boolean Whether a list gives stops to blend, not a colour for each class.
---@return Color[]
function colors.several(color, count, isRamp)
	local list = {}
	if color == nil and count <= #DISTINCT and not isRamp then
		for at = 1, count do
			list[at] = split(DISTINCT[at])
		end
		return list
	end

	color = check.is("color", color or "Spectral", "string|table")
	local name = type(color) == "string" and color or #color == 1 and color[1]
	local stops = type(name) == "string" and palette(name, count)
	if stops then return blend(stops, count) end
	if name or type(color[1]) == "number" then return blend({ colors.one(name or color) }, count) end

	for at, each in ipairs(color) do
		list[at] = colors.one(each)
	end
	if #list == 0 or #list ~= count and not isRamp then
		errors.fail("'color' needs " .. count .. " colors, not " .. #list)
	end
	return blend(list, count)
end

return colors
