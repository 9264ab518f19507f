-- A table of named columns and numbered rows.

local check = require("base.check")
local columns = require("data.columns")
local display = require("base.display")
local errors = require("base.errors")
local file = require("system.file")
local loading = require("language.loading")
local object = require("base.object")
local order = require("base.order")
local service = require("base.service")
local storeColumn = require("store.column")
local tableNew = require("table.new")

local dataFrame = {}

---`frame[2000]` is a row and `frame.demand` a column; both can be changed. `#frame` counts rows.
---@class DataFrame
---@field byColumn_ table<string, table<number, any>>
---@field rowSet_ table<number, true>
---@field rowTotal_ integer
---@field lastRow_? number The greatest row.
---@field rowStep_ number
---@field rowInstance_ table What rows inherit.
---@field [any] any
DataFrame_ = { type_ = "DataFrame" }

---@param self DataFrame
---@param row number
local function noteRow(self, row)
	if self.rowSet_[row] then return end
	self.rowSet_[row], self.rowTotal_ = true, self.rowTotal_ + 1
	rawset(self, "lastRow_", math.max(row, self.lastRow_ or row))
end

---@param self DataFrame
---@param row number
---@param name string
---@param value any
local function store(self, row, name, value)
	self.byColumn_[check.is("column", name, "string")] = self.byColumn_[name] or {}
	self.byColumn_[name][check.finite("row", row)] = value
	noteRow(self, row)
end

---Adds a row, or changes one.
---@param values table<string, any>
---@param row? number Default: one step after the last.
function DataFrame_:add(values, row)
	if type(values) ~= "table" then check.refuse(1, "a table", values) end
	row = row or self.lastRow_ and self.lastRow_ + self.rowStep_ or 1
	noteRow(self, check.finite(2, row))
	for name, value in order.pairs(values) do
		if name ~= "parent" and type(value) ~= "function" then store(self, row, name, value) end
	end
end

---Removes a row. Where rows are numbered from one without gaps, the later ones move up.
---@param row number
function DataFrame_:remove(row)
	if not self.rowSet_[row] then check.refuse(1, "one of the rows", row) end
	local last = self.lastRow_ == self.rowTotal_ and #self.rowSet_ == self.rowTotal_ and self.rowTotal_ or row
	for _, column in pairs(self.byColumn_) do
		if last > row then table.move(column, row + 1, last, row) end
		column[last] = nil
	end
	self.rowSet_[last], self.rowTotal_ = nil, self.rowTotal_ - 1
	if last == self.lastRow_ then
		self.lastRow_ = self.rowSet_[last - self.rowStep_] and last - self.rowStep_
			or order.keys(self.rowSet_)[self.rowTotal_]
	end
end

---The numbers of the rows, as keys.
---@return table<number, true>
function DataFrame_:rows() return self.rowSet_ end

---The names of the columns, as keys.
---@return table<string, true>
function DataFrame_:columns()
	local names = {}
	for name in pairs(self.byColumn_) do
		names[name] = true
	end
	return names
end

---The frame's values as columns of the store, for writing to a file.
---@param self DataFrame
---@return FileTable
function dataFrame.columnsOf(self)
	local rows, names, made = order.keys(self.rowSet_), order.keys(self.byColumn_), {}
	for at, name in ipairs(names) do
		made[at] = storeColumn.new(#rows)
		for position, row in ipairs(rows) do
			local value = self.byColumn_[name][row]
			storeColumn.set(made[at], position, type(value) == "table" and display.text(value) or value)
		end
	end
	return { rows = #rows, names = names, columns = made }
end

---Writes the columns as `.csv`, or the columns with their row numbers as `.lua`.
---@param target File|string
function DataFrame_:save(target)
	target = file.target(1, target)
	local extension = target:extension():lower()
	if extension == "csv" then return target:write(self) end
	if extension ~= "lua" then
		errors.fail("a DataFrame is saved as .csv or .lua, not as '" .. target:name() .. "'")
	end
	service.writeFile(target.filename, "return " .. display.dump(self.byColumn_, "", true) .. "\n")
end

---Completes the metatable of a row or a column. Such a view holds no values, but reads and writes its frame.
---@param values fun(view: table): table Gives the view's values as a plain table.
---@param meta table
---@return metatable
local function view(values, meta)
	return object.extend(meta, {
		__tostring = function(self) return display.dump(values(self)) end,
		__pairs = function(self) return order.pairs(values(self)) end,
		__ipairs = function(self) return ipairs(values(self)) end,
	})
end

local rowMeta = view(function(self)
	local values = {}
	for name, column in pairs(self.frame_.byColumn_) do
		values[name] = column[self.frameKey_]
	end
	return values
end, {
	__index = function(self, name)
		local column = self.frame_.byColumn_[name]
		if column then return column[self.frameKey_] end
		return self.frame_.rowInstance_[name]
	end,
	__newindex = function(self, name, value) store(self.frame_, self.frameKey_, name, value) end,
	__len = function(self) return getn(self.frame_.byColumn_) end,
})

local columnMeta = view(function(self) return self.frame_.byColumn_[self.frameKey_] end, {
	__index = function(self, row) return self.frame_.byColumn_[self.frameKey_][row] end,
	__newindex = function(self, row, value) store(self.frame_, row, self.frameKey_, value) end,
	__len = function(self) return self.frame_.rowTotal_ end,
})

local meta = object.metatable(DataFrame_)
dataFrame.metatable, dataFrame.rowMetatable, dataFrame.columnMetatable = meta, rowMeta, columnMeta

---@param self DataFrame
function meta.__index(self, key)
	if type(key) == "number" then return setmetatable({ frame_ = self, frameKey_ = key }, rowMeta) end
	return DataFrame_[key]
		or self.byColumn_[key] and setmetatable({ frame_ = self, frameKey_ = key }, columnMeta)
		or nil
end

---@param self DataFrame
function meta.__newindex(self, key, values)
	if object.isPrivate(key) then
		rawset(self, key, values)
		return
	end
	if type(values) ~= "table" then check.refuse(2, "a table", values) end
	if type(check.is(1, key, "string|number")) == "number" then
		self:add(values, key)
		return
	end
	local column = {}
	for row, value in order.pairs(values) do
		column[check.finite("row", row)] = value
		noteRow(self, row)
	end
	self.byColumn_[key] = column
end

---@param self DataFrame
function meta.__len(self) return self.rowTotal_ end

---@param self DataFrame
function meta.__pairs(self)
	local rows, at = order.keys(self.rowSet_), 0
	return function()
		at = at + 1
		return rows[at], rows[at] and self[rows[at]]
	end
end

meta.__ipairs = meta.__pairs

---@param self DataFrame
function meta.__tostring(self)
	local names = order.keys(self.byColumn_)
	local lines = { "\t" .. table.concat(names, "\t") }
	for _, row in ipairs(order.keys(self.rowSet_)) do
		local values = { row }
		for at, name in ipairs(names) do
			values[at + 1] = display.text(self.byColumn_[name][row])
		end
		lines[#lines + 1] = table.concat(values, "\t")
	end
	return table.concat(lines, "\n")
end

---@param step number
---@param instance? table
---@return DataFrame
local function empty(step, instance)
	return setmetatable(
		{ byColumn_ = {}, rowSet_ = {}, rowTotal_ = 0, rowStep_ = step, rowInstance_ = instance or {} },
		meta
	)
end

---@param read table What the service that reads a CSV file has given.
---@return DataFrame
function dataFrame.of(read)
	local self, source = empty(1), columns.takeTable(read)
	for row = 1, source.rows do
		noteRow(self, row)
	end
	for at, name in ipairs(source.names) do
		local column = tableNew(source.rows, 0)
		for row = 1, source.rows do
			column[row] = storeColumn.get(source.columns[at], row)
		end
		self.byColumn_[name] = column
	end
	return self
end

---@param source File
---@param options table
---@return DataFrame
local function read(source, options)
	if source:extension():lower() ~= "lua" then
		local dialect = object.extend({}, options)
		dialect.file = nil
		return source:read(dialect)
	end
	local chunk = loading.compileFile(source, { math = { huge = math.huge } })
	local self = empty(1)
	for name, column in order.pairs(check.is("file", chunk(), "table")) do
		self[name] = column
	end
	return self
end

local SETTINGS = check.set("first step last instance")

---Makes a table from a list of rows, from named columns, or from a `.csv` or `.lua` file.
---A `.csv` takes the options of `File:read`.
---
---    local plan = DataFrame{first = 2000, step = 10, demand = {7, 8, 9}}
---    print(plan[2010].demand, plan.demand[2020])
---@param options {first?: number, step?: number, last?: number, instance?: table, file?: File|string, [any]: any}
---@return DataFrame
function DataFrame(options)
	if check.table(options or false).file then return read(file.source("file", options.file), options) end
	local first, step = check.finite("first", options.first or 1), check.positive("step", options.step or 1)
	if options.instance ~= nil and type(options.instance) ~= "table" then
		check.refuse("instance", "a table", options.instance)
	end

	local self, length = empty(step, options.instance), nil
	for _, key in ipairs(order.keys(options)) do
		local values = options[key]
		if type(key) == "number" then
			self:add(values, first + (key - 1) * step)
		elseif not SETTINGS[key] then
			if options[1] ~= nil then errors.fail("give a DataFrame rows or named columns, not both") end
			length = length or #check.is(key, values, "table")
			if #check.is(key, values, "table") ~= length then
				errors.fail("column '" .. key .. "' has " .. #values .. " values, not " .. length)
			end
			self.byColumn_[key] = {}
			for position, value in order.pairs(values) do
				store(self, first + (check.finite("row", position) - 1) * step, key, value)
			end
		end
	end

	if #self == 0 and (first ~= 1 or step ~= 1) then errors.fail("'first' and 'step' need some rows") end
	if
		options.last
		and check.onStep("last", check.finite("last", options.last), first, step) ~= #self - 1
	then
		errors.fail("the rows end at " .. tostring(self.lastRow_) .. ", not at " .. options.last)
	end
	return self
end

return dataFrame
