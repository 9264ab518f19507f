-- The reference of the API: one entry as text, or all of it as Markdown.

local annotations = require("explore.annotations")
local manualTypes = require("explore.manual_types")

local manual = {}

---@param wanted string A global, a type, a method, or `Type:method`.
---@return string?
function manual.describe(wanted)
	local owner, name = wanted:match("^(%a+)[.:]([%a_][%w_]*)%(?%)?$")
	local texts, entries = {}, annotations.entries(name or wanted:match("^[^(]*"))
	for _, entry in ipairs(entries[1] and {} or manualTypes.namedBy(annotations.entries(), wanted)) do
		entries[#entries + 1] = entry.name == wanted and entry or nil
	end
	for _, entry in ipairs(entries) do
		local lines = { entry.call, table.unpack(entry.text) }
		for _, part in ipairs(entry.parts) do
			lines[#lines + 1] = ("  " .. part.name .. " " .. part.type .. " " .. part.text):gsub(" $", "")
		end
		texts[#texts + 1] = (owner or entry.owner) == entry.owner and table.concat(lines, "\n") or nil
	end
	return texts[1] and table.concat(texts, "\n\n")
end

---@param entry Entry
---@param level string
---@return string
local function markdown(entry, level)
	local text = "\n" .. table.concat(entry.text, "\n") .. "\n"
	local words, example = text:match("^(.-)\n(    .*)")
	local parts = {}
	for at, part in ipairs(entry.parts) do
		parts[at] =
			string.format("- %s: `%s`%s\n", part.name, part.type, part.text ~= "" and " " .. part.text or "")
	end
	local pieces = { level .. " " .. entry.call .. "\n" }
	pieces[#pieces + 1] = entry.text[1] and (words or text):match("^%s*(.-)%s*$") .. "\n" or nil
	pieces[#pieces + 1] = parts[1] and table.concat(parts) or nil
	pieces[#pieces + 1] = example and "```lua" .. ("\n" .. example):gsub("\n    ", "\n") .. "```\n" or nil
	return table.concat(pieces, "\n")
end

local OPENING = [[
# API reference

`terrars doc` writes this page from the annotations in `lua`, and `terrars doc NAME` shows one entry. A `?` marks what may
be left out.
]]

---@return string
function manual.reference()
	local entries, classes, functions, others, links, current = annotations.entries(), {}, {}, {}, {}, nil
	for _, entry in ipairs(manualTypes.namedBy(entries)) do
		-- The options of a function are listed with it.
		others[#others + 1] = (entry.name == "ReadOptions" or not entry.name:find("Options$"))
				and markdown(entry, "###")
			or nil
	end
	for _, entry in ipairs(entries) do
		local owner = entry.owner or entry.name:match("^%u.*")
		if owner and owner ~= current then
			classes[#classes + 1], current = "## " .. owner .. "\n", owner
			links[#links + 1] = string.format("[%s](#%s)", owner, owner:lower())
		end
		table.insert(owner and classes or functions, markdown(entry, "###"))
	end
	local contents = table.concat(links, ", ")
		.. ", [other functions](#other-functions) and [other types](#other-types).\n"
	return table.concat({
		OPENING,
		contents,
		table.concat(classes, "\n"),
		"## Other functions\n",
		table.concat(functions, "\n"),
		"## Other types\n",
		table.concat(others, "\n"),
	}, "\n")
end

return manual
