-- The Projects and Layers of TerraME's `gis` package: lists of files, kept in a file.

local check = require("base.check")
local columns = require("data.columns")
local errors = require("base.errors")
local file = require("system.file")
local object = require("base.object")
local order = require("base.order")
local service = require("base.service")

local projects = {}

---The version of the project file's layout.
local FORMAT = 1

---@param what string
local function unsupported(what)
	local help = "terrars only reads and saves the files of layers; prepare them in QGIS, R or GDAL"
	errors.fail(what .. " of the gis package is not supported", help)
end

---A list of layers, kept in a file.
---@class Project
---@field file File
---@field title string
---@field author string
---@field layers table<string, string> The file of each layer.
---@field [string] any Each layer that was given by name.
local Project_ = { type_ = "Project" }

---A named file of a Project.
---@class Layer
---@field project Project
---@field name string
---@field file string
---@field source string The file's extension.
---@field encoding? string
---@field [string] any
local Layer_ = { type_ = "Layer" }

for name in pairs(check.set("fill export simplify split merge polygonize check drop box projection")) do
	Layer_[name] = function() unsupported("Layer:" .. name .. "()") end
end

function projects.TerraLib() unsupported("TerraLib") end

---The names and types of the layer's attributes; nil for a raster.
---@return {name: string, type: string}[]?
function Layer_:attributes()
	local found, list = service.read(self.file, {}).table, {}
	for at, name in ipairs(found and columns.takeTable(found).names or {}) do
		list[at] = { name = name, type = type(columns.firstValue(found.columns[at])) }
	end
	return found and list
end

---The number of a raster's bands.
---@return integer
function Layer_:bands()
	return #(service.read(self.file, {}).bands or errors.fail("layer '" .. self.name .. "' is not a raster"))
end

---Deletes the layer's files.
function Layer_:delete() File(self.file):delete() end

---@param project Project
local function store(project)
	local contents =
		{ format = FORMAT, title = project.title, author = project.author, layers = project.layers }
	service.writeFile(project.file.filename, service.json(contents) .. "\n")
end

---@param source File
---@return table
local function restore(source)
	local first = File(source.filename)
	local line = tostring(first:readLine())
	first:close()
	if line:find("^%s*<") then
		local help = "name the layers' files in a new Project, or use CellularSpace{file = ...}"
		errors.fail(
			"'" .. source:name() .. "' is a TerraView or QGIS project, which terrars cannot read",
			help
		)
	end
	local contents = service.readJson(source.filename)
	if type(contents) ~= "table" or contents.format ~= FORMAT or type(contents.layers) ~= "table" then
		errors.fail("'" .. source:name() .. "' is not a project that this version of terrars can read")
	end
	return contents
end

---@param project any
---@return Project
local function open(project)
	if object.kind(check.is("project", project, "Project|File|string")) == "Project" then return project end
	return projects.Project({ file = file.source("project", project) })
end

local layerMeta, projectMeta = object.metatable(Layer_), object.metatable(Project_)
projects.layerMetatable, projects.projectMetatable = layerMeta, projectMeta
local LAYER_KEYS = check.set("project name file source epsg encoding index clean progress")

---Adds a file to a Project as a layer, or opens one of its layers.
---@param options {project: Project|File|string, name: string, file?: File|string, encoding?: string, epsg?: integer}
---@return Layer
function projects.Layer(options)
	for _, key in ipairs({ "input", "resolution", "database", "service", "map", "host" }) do
		if check.named(options)[key] ~= nil then unsupported("A Layer with '" .. key .. "'") end
	end
	local project, name =
		open(check.options(options, LAYER_KEYS).project), check.required(options, "name", "string")
	if options.file then
		project.layers[name] = file.source("file", options.file).filename
		store(project)
	end
	local path = check.choose("name", name, project.layers)
	local self = { project = project, name = name, file = path, source = path:match("[^.]*$"):lower() }
	self.epsg, self.encoding =
		check.maybe("epsg", options.epsg, "number"), check.maybe("encoding", options.encoding, "string")
	return setmetatable(self, layerMeta)
end

local PROJECT_KEYS = check.set("file clean title author directory user password")

---Opens or creates a Project. Any further argument is the name and the file of a layer.
---@param options {file: File|string, clean?: boolean, title?: string, author?: string, directory?: Directory|string, [string]: any}
---@return Project
function projects.Project(options)
	local target = file.target("file", check.named(options).file)
	if target:extension() == "qgs" then unsupported("A QGIS project") end
	if target:extension() ~= "tview" then check.refuse("file", "a .tview file", target:name()) end
	local isKept = not check.maybe("clean", options.clean, "boolean") and target:exists()
	local old = isKept and restore(target) or { layers = {} }

	local self = setmetatable({ file = target, layers = old.layers }, projectMeta)
	self.title = check.maybe("title", options.title, "string", old.title or "No title")
	self.author = check.maybe("author", options.author, "string", old.author or "No author")
	if not isKept or self.title ~= old.title or self.author ~= old.author then store(self) end

	if options.directory then
		forEachFile(options.directory, function(found)
			local _, name, extension = found:split()
			if extension == "shp" or extension == "tif" then
				self[name] = projects.Layer({ project = self, name = name, file = found })
			end
		end)
	end
	for _, name in ipairs(order.keys(options)) do
		if not PROJECT_KEYS[name] then
			self[name] = projects.Layer({ project = self, name = name, file = options[name] })
		end
	end
	return self
end

---Calls a function with each layer of a Project, in order.
---@param project Project
---@param callback fun(layer: Layer): boolean?
---@return boolean
function projects.forEachLayer(project, callback)
	check.is(2, callback, "function")
	for _, name in ipairs(order.keys(check.is(1, project, "Project").layers)) do
		if callback(projects.Layer({ project = project, name = name })) == false then return false end
	end
	return true
end

return projects
