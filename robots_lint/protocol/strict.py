from robots_lint.protocol.robots import StrictFile as StrictFile  # old name
from robots_lint.protocol.robots import generous_lines as generous_lines  # old name
