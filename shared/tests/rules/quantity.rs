use shared::quantity::{millis, parse};

#[test]
fn spellings_of_one_amount_agree() {
    for (a, b) in [("0.5Gi", "512Mi"), ("1", "1000m"), ("1e3", "1k"), ("0.1", "100m"), ("100u", "1m")] {
        assert!(millis(a).is_some());
        assert_eq!(millis(a), millis(b), "{a} and {b}");
    }
}

#[test]
fn other_text_is_no_quantity() {
    for text in ["", "Mi", "512MB", "1 Gi", "1K", "1e", "1e999", "é", "1.2.3"] {
        assert_eq!(parse(text), None, "{text}");
    }
}
