-- The stored form of a UnitTest, which has only its counts.

require("base.forms").define({
	tag = "UnitTest",
	version = 1,
	metatable = getmetatable(UnitTest()),
	own = "",
	fields = {},
})
