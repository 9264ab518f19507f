-- The globals that few models use, by the module that defines them.
--
-- Such a module is loaded when one of its globals is first called, which keeps the start of a run short.

return {
	["compat.arguments"] = [[
		customError customWarning defaultTableValue defaultValueMsg defaultValueWarning deprecatedFunction
		deprecatedFunctionMsg incompatibleTypeError incompatibleTypeMsg incompatibleValueError
		incompatibleValueMsg integerArgument integerArgumentMsg integerTableArgument
		invalidFileExtensionError invalidFileExtensionMsg levenshtein mandatoryArgument
		mandatoryArgumentError mandatoryArgumentMsg mandatoryTableArgument namedArgumentsMsg
		optionalArgument optionalTableArgument positiveArgument positiveArgumentMsg positiveTableArgument
		replaceLatinCharacters resourceNotFoundError resourceNotFoundMsg strictWarning suggestion suggestionMsg switch
		switchInvalidArgument switchInvalidArgumentMsg switchInvalidArgumentSuggestionMsg tableArgumentMsg
		toLabel unnecessaryArgumentMsg valueNotFoundError valueNotFoundMsg verify verifyNamedTable
		verifyUnnecessaryArguments
	]],
	["data.data_frame"] = "DataFrame",
	["modules.declare"] = "defineModule defineParameter expectsInput createsOutput",
	["modules.simulation"] = "simInit spades",
	["observe.chart"] = "Chart",
	["observe.log"] = "Log",
	["observe.map"] = "Map",
	["observe.observer"] = "clean",
	["observe.text_tables"] = "TextScreen VisualTable Clock",
	["raster.raster"] = "Raster",
	["placement.continuous_space"] = "ContinuousSpace",
	["system.directory"] = "Directory currentDir isFile isDirectory forEachFile forEachDirectory forEachRecursiveDirectory",
	["system.file"] = "File",
	["system.packages"] = "import getPackage packageInfo isLoaded filePath filesByExtension getLuaFile",
	["system.process"] = "sessionInfo runCommand delay InternetSender",
	["system.profiler"] = "Profiler",
	["verify.unit_test"] = "UnitTest",
	["time.integration"] = "integrate d integrationEuler integrationHeun integrationRungeKutta",
}
