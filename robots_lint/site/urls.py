from robots_lint.site.model import is_page as is_page  # old name
