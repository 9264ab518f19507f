-- NAME: a group, which stands for its children in a simulation.

defineModule {
	name = "NAME",
	version = "0.1.0",
	description = "Runs its children together.",
	childModules = { "CHILDREN" },
}
