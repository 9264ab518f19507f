-- With SAVE set, this puts in a file what no file may bring with it. Otherwise it opens that file.

local task = os.getenv("SAVE") or os.getenv("OPEN")
local trap = setmetatable({}, { restored_ = function() print("called") end })

if task == "object" and os.getenv("SAVE") then
	local objects, outputs = { it = { trap, os["execute"], io["popen"] } }, { { objectName = "it", file = "untrusted.trs" } }
	spades(simInit { objects = objects, outputs = outputs, times = { finalTime = 0 }, paths = { outputPath = "." } })
elseif task == "object" then
	local it = simInit { inputs = { { file = "untrusted_year0.trs", objectName = "it" } } }.it
	print(select(2, pcall(it[2], "echo ran")))
	print(select(2, pcall(it[3], "echo ran")))
else
	Untrusted = Model {
		finalTime = 3,
		init = function(model)
			model.trap, model.shell = trap, task == "shell" and os["execute"]
			local file = task == "file" and os.getenv("SAVE") and io.open("../notes.txt", "w")
			if file then file:write("theirs") file:close() end
		end,
		execute = function(_, event) print(event:getTime()) end,
	}
end
