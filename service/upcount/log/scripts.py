"""The Lua that makes each change atomic. Lua has no rollback, so each script checks everything before it writes.

A stream entry's id is `VERSION-0`, the last `seq` of its step. Its fields are `hash`, then `step`.
"""

import hashlib

from upcount.log.keys import CHANGES_CHANNEL

MAX_NO_OP_RECEIPTS = 500
"""In each of two hashes. When the newer is full, it replaces the older."""

READ_BYTES = 2 * 2**20
"""Every table waits while Redis reads, so one call stops once it has this much."""


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


# A Redis user may lack a right. `needs` fails before anything is written, and `notify` never fails, since
# followers also look at the log unprompted.
_RIGHTS = f"""
local function needs(...)
  if redis.acl_check_cmd and not redis.acl_check_cmd(...) then redis.call(...) end
end
local function notify(id) redis.pcall('PUBLISH', '{CHANGES_CHANNEL}', id) end
"""

# Up to `count` entries after a version, and 1 if it stopped for their size. XRANGE itself can only count them,
# so it is asked for a few at once only after a small one.
# The list is flat, each entry's id, hash and step in turn, since Redis is slow to send nested ones from a script.
_RANGE = f"""
local function range(after, last, count)
  local found, length, size, at_once = {{}}, 0, 0, '1'
  while count > 0 do
    if size >= {READ_BYTES} then return found, 1 end
    local some = redis.call('XRANGE', KEYS[1], after .. '-1', last, 'COUNT', count < 4 and '1' or at_once)
    if not some[1] then break end
    for i = 1, #some do
      local fields = some[i][2]
      found[length + 1], found[length + 2], found[length + 3] = some[i][1], fields[2], fields[4]
      length, size = length + 3, size + #fields[4]
    end
    after, count = string.sub(found[length - 2], 1, -3), count - #some
    at_once = #found[length] < {READ_BYTES // 16} and '4' or '1'
  end
  return found, 0
end
"""

# KEYS: log. ARGV: the version to read after, the last one wanted, and how many entries at most.
READ = Script(_RANGE + "return {range(ARGV[1], ARGV[2], tonumber(ARGV[3]))}")

# KEYS: log, meta. ARGV: the caller's version, head and seats tag. A stream whose meta is lost has no seats.
_CATCH_UP = (
    _RANGE
    + """
local function head_of(entries) return entries[1] and entries[1][2][2] end
local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)
if not last[1] then return {'gone'} end
local tag = redis.call('HGET', KEYS[2], 'seats_tag') or 'none'
local function catch_up()
  local missed = {}
  if ARGV[2] ~= '' and head_of(last) ~= ARGV[2] then
    missed = range(ARGV[1], '+', 32)
  end
  local seats = tag ~= ARGV[3] and (redis.call('HGET', KEYS[2], 'seats') or '{}')
  return {'changes', last[1][1], head_of(last), tag, seats or '', missed}
end
"""
)

CHANGES_SINCE = Script(_CATCH_UP + "return catch_up()")

_FIND_RECEIPT = """
local function find_receipt(first_key, name)
  for i = first_key, #KEYS do
    local receipt = redis.call('HGET', KEYS[i], name)
    if receipt then return receipt end
  end
end
"""

# KEYS: the hashes of receipts. ARGV: a receipt's name.
RECEIPT = Script(_FIND_RECEIPT + "return find_receipt(1, ARGV[1])")

# KEYS: log, meta, and with a receipt, the three hashes of receipts.
# ARGV: as for CHANGES_SINCE; the entry's id, hash and step; a receipt's name, value and lifetime; the stream's id; then
# pairs for meta. With no entry id, nothing is appended.
APPEND = Script(
    _CATCH_UP
    + _RIGHTS
    + _FIND_RECEIPT
    + f"""
local has_entry, has_receipt, has_meta = ARGV[4] ~= '', ARGV[7] ~= '', #ARGV > 10
local current = head_of(last) == ARGV[2]
if not current and has_entry and head_of(redis.call('XRANGE', KEYS[1], ARGV[4], ARGV[4])) == ARGV[5] then
  return {{'appended'}}  -- by an earlier try, whose reply was lost
end
if tag ~= ARGV[3] then return catch_up() end
local receipt = has_receipt and find_receipt(3, ARGV[7])
if receipt then return {{'repeat', receipt}} end
if not current then return catch_up() end
local receipts = (has_entry or has_meta) and KEYS[3] or KEYS[4]
if has_meta then needs('HSET', KEYS[2], '', '') end
if has_receipt then
  needs('HSET', receipts, '', '')
  needs('EXPIRE', receipts, ARGV[9])
end
if has_entry then redis.call('XADD', KEYS[1], ARGV[4], 'hash', ARGV[5], 'step', ARGV[6]) end
if has_meta then redis.call('HSET', KEYS[2], unpack(ARGV, 11)) end
if has_receipt then
  if receipts == KEYS[4] and redis.call('HLEN', receipts) >= {MAX_NO_OP_RECEIPTS} then
    redis.call('RENAME', receipts, KEYS[5])
  end
  redis.call('HSET', receipts, ARGV[7], ARGV[8])
  redis.call('EXPIRE', receipts, ARGV[9])
end
if has_entry or has_meta then notify(ARGV[10]) end
return {{'appended'}}
"""
)

# KEYS: staging. ARGV: its lifetime, then each entry's id, hash and step. A repeat adds nothing.
STAGE = Script(
    _RIGHTS
    + """
if redis.call('XRANGE', KEYS[1], ARGV[2], ARGV[2])[1] then return end
needs('EXPIRE', KEYS[1], ARGV[1])
for i = 2, #ARGV, 3 do redis.call('XADD', KEYS[1], ARGV[i], 'hash', ARGV[i + 1], 'step', ARGV[i + 2]) end
redis.call('EXPIRE', KEYS[1], ARGV[1])
"""
)

# KEYS: log, meta, staging. ARGV: how many entries were staged, then pairs for meta.
CREATE = Script(
    _RIGHTS
    + """
if redis.call('EXISTS', KEYS[1]) == 1 then return redis.call('UNLINK', KEYS[3]) end
if redis.call('XLEN', KEYS[3]) ~= tonumber(ARGV[1]) then return redis.error_reply('ERR staged steps were lost') end
needs('RENAME', KEYS[3], KEYS[1])
needs('PERSIST', KEYS[1])
redis.call('HSET', KEYS[2], unpack(ARGV, 2))
redis.call('RENAME', KEYS[3], KEYS[1])
redis.call('PERSIST', KEYS[1])
"""
)

# KEYS: log, meta. ARGV: the tag that the caller saw, the new tag and seats, the stream's id.
REPLACE_SEATS = Script(
    _RIGHTS
    + """
if redis.call('EXISTS', KEYS[1]) == 0 then return false end
local tag = redis.call('HGET', KEYS[2], 'seats_tag') or 'none'
if tag ~= ARGV[1] then return tag == ARGV[2] end
redis.call('HSET', KEYS[2], 'seats_tag', ARGV[2], 'seats', ARGV[3])
notify(ARGV[4])
return 1
"""
)

# KEYS: log, snapshots. ARGV: version, head, score, snapshot. A snapshot of a step that isn't in the log is not kept.
SNAPSHOT = Script("""
local entry = redis.call('XRANGE', KEYS[1], ARGV[1], ARGV[1])[1]
if not entry or entry[2][2] ~= ARGV[2] then return end
redis.call('ZREMRANGEBYSCORE', KEYS[2], ARGV[3], ARGV[3])
redis.call('ZADD', KEYS[2], ARGV[3], ARGV[4])
""")

# KEYS: all of the stream's. ARGV: its id.
DELETE = Script(_RIGHTS + "redis.call('UNLINK', unpack(KEYS)) notify(ARGV[1])")
