-- Takes over the columns that services make, and searches in columns.
--
-- A service cannot return an FFI handle. It returns a parcel instead, which is userdata that holds the
-- object. `lendParcel` puts the object aside in Rust, and a native function then takes it as a handle.

local column = require("store.column")
local native = require("base.native")
local service = require("base.service")

local columns = {}

---A table as it goes to and from a file.
---@class FileTable
---@field rows integer
---@field names string[]
---@field columns Column[] In the order of the names.
---@field notNumbers? table<string, true> The columns that the file declares as text, dates or booleans.

---The column that a service has made.
---@param parcel userdata
---@param texts? string[] What its codes stand for.
---@return Column
function columns.take(parcel, texts)
	service.lendParcel(parcel)
	return column.wrap(native.take_column(), texts)
end

---The list of rows that a service has made.
---@param parcel userdata
---@return Handle
function columns.takeRows(parcel)
	service.lendParcel(parcel)
	return (native.take_indices())
end

---Turns the parcels of a table that a service has read into columns.
---@param read table
---@return FileTable
function columns.takeTable(read)
	for at, each in ipairs(read.columns) do
		read.columns[at] = columns.take(each.parcel, each.texts)
	end
	return read
end

---The first row whose value is one of those sought.
---@param values Column
---@param test fun(value: any): any Whether a value other than a number is sought. It is asked about nil too.
---@param numbers? "all"|"fractions" Which numbers are sought. Default: none.
---@return integer?
function columns.firstRow(values, test, numbers)
	local isSought, isAny = { test(nil) and true or false }, numbers or test(nil)
	for code = 2, #values.values do
		isSought[code] = test(values.values[code]) and true or false
		isAny = isAny or isSought[code]
	end
	return isAny and service.firstRow(values.handle, isSought, numbers) or nil
end

---@param value any
---@return boolean
local function isPresent(value) return value ~= nil end

---The first value that is not nil.
---@param values Column
---@return any
function columns.firstValue(values)
	return (column.get(values, columns.firstRow(values, isPresent, "all") or 0))
end

---The different values, other than nil and NaN, in the order in which they first appear.
---@param values Column
---@param enough integer A count at which to stop.
---@return any[]
function columns.distinct(values, enough)
	local found = service.distinctRows(values.handle, enough)
	for at, row in ipairs(found) do
		found[at] = column.get(values, row)
	end
	return found
end

return columns
