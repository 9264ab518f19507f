-- The stored form of the files that a run has written. `docs/snapshots/files.md` describes it,
-- and `src/data/rewind` decides what a resume may do with them.

local forms = require("base.forms")
local service = require("base.service")
local streams = require("language.streams")

forms.define({
	tag = "WrittenFile",
	version = 1,
	fields = {
		path = "path",
		length = "integer?",
		isFolder = "boolean?",
		sample = "string?",
		history = "string?",
		bytes = "string?",
		folderStamp = "string?",
	},
})

forms.part({
	tag = "Files",
	version = 1,
	fields = {
		written = "WrittenFile[]",
		folder = "path",
		folderStamp = "string?",
		output = "path?",
		outputAt = "integer?",
		input = "path?",
		inputAt = "integer?",
	},
	save = function(saving)
		local fields, input, output = { written = service.writtenFiles() }, streams.defaults()
		for _, file in ipairs(fields.written) do
			saving.as("WrittenFile", file)
		end
		fields.folder, fields.folderStamp = service.workingFolder()
		fields.input, fields.inputAt = input and input.path, input and input.at
		fields.output, fields.outputAt = output and output.path, output and output.at
		return fields
	end,
	restore = function(fields, loading)
		-- The script may have run again, and written some of the files.
		service.flush()
		service.resumeFiles(fields.written, loading.path)
		service.enterStoredFolder(fields.folder, fields.folderStamp)
		streams.resumeDefaults(
			fields.input and { path = fields.input, at = fields.inputAt },
			fields.output and { path = fields.output, at = fields.outputAt }
		)
	end,
})
