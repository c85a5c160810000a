use shared::markdown::to_safe_html;

#[test]
fn keeps_formatting_and_nothing_active() {
    for (markdown, html) in [
        ("# A\n**b**", "<h3>A</h3>\n<p><strong>b</strong></p>\n"),
        ("[a](https://example.com)", "<p><a href=\"https://example.com\">a</a></p>\n"),
        ("[a](JavaScript:alert(1))", "<p>a</p>\n"),
        ("[a](/api/v1/session)", "<p>a</p>\n"),
        ("![logo](https://example.com/a.png)", "<p>logo</p>\n"),
        ("a <img src=x onerror=b>", "<p>a &lt;img src=x onerror=b&gt;</p>\n"),
        ("<script>a</script>", "&lt;script&gt;a&lt;/script&gt;"),
    ] {
        assert_eq!(to_safe_html(markdown), html);
    }
}
