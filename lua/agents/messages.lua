-- Messages between agents.
--
-- Delayed messages wait in the sender's Society. Those sent one after another for the
-- same time form a batch, and the engine's queue orders the batches.

local check = require("base.check")
local errors = require("base.errors")
local native = require("base.native")
local object = require("base.object")
local sort = require("base.sort")

local maybe, positive, required = check.maybe, check.positive, check.required
local kind, type = object.kind, type

local messages = {}

---What `Agent:message` sends. It may have any further fields, for the receiver to read.
---@class Message
---@field receiver Agent
---@field target? Agent Another name for `receiver`.
---@field subject? string The receiver's `on_<subject>` gets it. Default: `"message"`.
---@field delay? number|true How long it travels. It is true once a delayed message has arrived.
---@field sender? Agent Set when it is sent.
---@field [string] any

---@class Batch
---@field due number
---@field number integer
---@field [integer] Message

---@class Mailbox
---@field now number
---@field queue Handle
---@field batches table<integer, Batch> By slot.
---@field latest Batch|false The batch that a message for the same time would join.
---@field opened integer

---@type table<string, string>
local HANDLERS = setmetatable({}, {
	__index = function(known, subject)
		known[subject] = "on_" .. subject
		return known[subject]
	end,
})

---@param message Message
---@return any ...
local function deliver(message)
	local receiver, name = message.receiver, HANDLERS[message.subject or "message"]
	local handler = receiver[name]
	if type(handler) ~= "function" then
		local text = "agent '%s' got a message but has no function '%s'"
		errors.fail(text:format(tostring(receiver.id), name), errors.suggest(name, receiver.class_))
	end
	return handler(receiver, message)
end

---@return Mailbox
function messages.box()
	return { now = 0, queue = native.queue_new(), batches = {}, latest = false, opened = 0 }
end

---Lets a message wait until a time.
---@param box Mailbox
---@param message Message
---@param due number
local function post(box, message, due)
	local latest = box.latest
	if not (latest and latest.due == due) then
		box.opened = box.opened + 1
		latest = { due = due, number = box.opened }
		box.batches[native.queue_push(box.queue, due, 0)], box.latest = latest, latest
	end
	latest[#latest + 1] = message
end
messages.post = post

---Sends a message. Without a delay it arrives at once, and this gives what the receiver returns.
---@param sender Agent
---@param message Message
---@return any ...
function messages.send(sender, message)
	if type(message) ~= "table" or message[1] ~= nil or message.type_ then check.named(message or false) end
	if message.receiver == nil then message.receiver = message.target end
	required(message, "receiver", "Agent")
	maybe("subject", message.subject, "string")
	message.sender = sender

	local delay = positive("delay", message.delay or 0, true)
	if delay == 0 then
		message.delay = 0
		return deliver(message)
	end
	if kind(sender.parent) ~= "Society" then
		errors.fail("only an agent of a Society can send a message with a delay")
	end
	local box = sender.parent.mailbox_
	post(box, message, box.now + delay)
end

---@param a Batch
---@param b Batch
---@return boolean
local function openedBefore(a, b) return a.number < b.number end

---Lets time pass, and delivers the messages that are then due in the order of their sending.
---@param box Mailbox
---@param elapsed number
function messages.advance(box, elapsed)
	box.now, box.latest = native.time_tidy(box.now + elapsed), false
	if native.queue_pending(box.queue) == 0 then return end

	local due = {}
	local slot = native.queue_pop(box.queue, box.now)
	while slot ~= 0 do
		due[#due + 1], box.batches[slot] = box.batches[slot], nil
		native.queue_release(box.queue, slot)
		slot = native.queue_pop(box.queue, box.now)
	end
	sort(due, openedBefore)

	for _, batch in ipairs(due) do
		for at = 1, #batch do
			local message = batch[at]
			message.delay = true
			if not message.receiver.dead_ then deliver(message) end
		end
	end
end

---The messages on their way, in the order of their sending.
---@param box Mailbox
---@return Message[] waiting
---@return number[] times When each is due.
function messages.waiting(box)
	local batches, waiting, times = {}, {}, {}
	for _, batch in pairs(box.batches) do
		batches[#batches + 1] = batch
	end
	sort(batches, openedBefore)
	for _, batch in ipairs(batches) do
		for _, message in ipairs(batch) do
			waiting[#waiting + 1], times[#times + 1] = message, batch.due
		end
	end
	return waiting, times
end

---The messages on their way, each with the delay that it has left.
---@param box Mailbox
---@return Message[]
function messages.pending(box)
	local waiting, times = messages.waiting(box)
	for at, message in ipairs(waiting) do
		message.delay = native.time_tidy(times[at] - box.now)
	end
	return waiting
end

return messages
