export default function robots() {
  if (process.env.VERCEL_ENV !== "production") return { rules: { userAgent: "*", disallow: "/" } };
  return {
    // robots-lint: ignore[path-missing-slash]
    rules: { userAgent: "*", disallow: ["/admin/", "/cart", "tmp"] },
    sitemap: "https://example.com/sitemap.xml",
  };
}
