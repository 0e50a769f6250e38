from robots_lint.logs.reader import crawled_urls as crawled_urls  # old name
from robots_lint.logs.reader import is_log as is_log  # old name
