-- A Map in a terminal: each character is two cells, one above the other.

local errors = require("base.errors")
local mapFrames = require("observe.map_frames")

local MAX_COLUMNS, MAX_ROWS = 76, 60
local RESET, BLANK = "\27[0m", { 255, 255, 255 }

---The ANSI code that sets a colour.
---@param part integer 38 for the foreground, 48 for the background.
---@param color Color
---@return string
local function paint(part, color) return string.format("\27[%d;2;%d;%d;%dm", part, table.unpack(color)) end

---@param map Map
---@return string
return function(map)
	local picture = map:picture_(true)
	local look, frame, width, height = picture.look, picture.frames[1], picture.width, picture.height
	if not width then
		errors.fail("a terminal can show only a grid of cells", "use :view, or the Map's save()")
	end

	local zoom = math.min(MAX_COLUMNS / width, MAX_ROWS / height)
	zoom = zoom >= 1 and math.min(math.floor(zoom), 2) or zoom
	local marked = {}
	for place, class in mapFrames.eachAgent(frame) do
		if look.fine then
			-- In a ContinuousSpace, places are on a finer grid. This finds the cell that is drawn there.
			local function line(at, size) return math.floor(math.floor(at / look.fine * size * zoom) / zoom) end
			place = line(math.floor(place / look.fine), height) * width + line(place % look.fine, width)
		end
		marked[place] = look.agents[class]
	end
	local function colorAt(x, y)
		local place = math.floor(y / zoom) * width + math.floor(x / zoom)
		local entry = marked[place] or look.cells[frame.cells and frame.cells.classes:byte(place + 1)]
		return entry and entry.color or look.background or BLANK
	end

	local parts = {}
	for y = 0, math.ceil(height * zoom) - 1, 2 do
		for x = 0, math.max(math.floor(width * zoom), 1) - 1 do
			parts[#parts + 1] = paint(38, colorAt(x, y)) .. paint(48, colorAt(x, y + 1)) .. "▀"
		end
		parts[#parts + 1] = RESET .. "\n"
	end
	for _, entries in ipairs({ look.cells, look.agents }) do
		for _, entry in ipairs(entries) do
			parts[#parts + 1] = paint(38, entry.color) .. "■" .. RESET .. " " .. entry.label .. "  "
		end
	end
	return table.concat(parts)
end
