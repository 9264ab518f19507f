-- The layout of a snapshot's tracks, which the writer and the reader share.
--
-- Objects are numbered from 4 in the order in which they are met; 1 to 3 are nil, false and
-- true. The shapes track gives each one's kind and what it takes to make it empty. The contents
-- track then fills the tables and closures, in the same order, with numbers and objects.

return {
	SHAPES = 1,
	CONTENTS = 2,

	---The next text.
	TEXT = 1,
	---An object of the API, or one that the caller supplies. Its name is the next text.
	NAMED = 2,
	---Shape: the length of its sequence, the number of other keys, and the room for its array.
	---Contents: the metatable, the sequence, and the other keys each with its value.
	TABLE = 3,
	---Shape: its site in the header. Contents: its globals, and for each upvalue of the site
	---the number of a cell, followed by the cell's value at its first mention.
	CLOSURE = 4,
	---An object of the engine, which follows on the shapes track.
	HANDLE = 5,
	---An object of a service, likewise.
	OWNED = 6,
	---A cache, which comes back as nil.
	NOTHING = 7,
}
