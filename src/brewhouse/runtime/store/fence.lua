#!lua flags=allow-oom
-- WAIT covers only what came before its own connection's last write. This write puts that mark
-- after everything that the batch could have seen, whoever wrote it.
return redis.call("SET", KEYS[1], "", "PX", 1000)
