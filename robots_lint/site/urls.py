from robots_lint.site.folder import page_paths as page_paths  # old name
from robots_lint.site.model import is_page as is_page  # old name
