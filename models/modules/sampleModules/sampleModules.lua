-- The three sample modules, as one.

defineModule {
	name = "sampleModules",
	version = "0.1.0",
	description = "Caribou on a random landscape that burns.",
	childModules = { "caribouMovement", "fireSpread", "randomLandscapes" },
}
