-- The kinds of node in a snapshot, as in `src/data/snapshot/graph.rs`, and the codes under which
-- values cross `src/host/bridge/snapshots.rs`. A positive code is the number of a node.

return {
	TEXT = 1,
	BLOCK = 2,
	NAME = 3,
	TABLE = 4,
	RECORD = 5,
	FUNCTION = 6,
	VARIABLE = 7,

	NIL = 0,
	FALSE = -1,
	TRUE = -2,
	NUMBER = -3,
}
