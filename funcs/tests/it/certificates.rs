use crate::render;

const CA: &str = r#"{{ $key := genPrivateKey "ecdsa" }}{{ $ca := genCAWithKey "ca" 1 $key }}"#;

#[test]
fn faults_show_even_in_certificates_that_are_never_read() {
    let cases = [
        (r#"genSelfSignedCert "a" (list "1.2.3") nil 1"#, "not a valid IP address"),
        (r#"genSelfSignedCert "a" nil (list "é") 1"#, "not a valid DNS name"),
        (r#"genSelfSignedCert "a" nil (list 1) 1"#, "must be a string"),
        (r#"genCA "\xff" 1"#, "not valid UTF-8"),
        (r#"genCAWithKey "a" 1 $ca.Cert"#, "PEM block of type CERTIFICATE"),
        (r#"buildCustomCert (b64enc $key) (b64enc $key)"#, "malformed certificate"),
        (
            r#"buildCustomCert (b64enc $ca.Cert) (genPrivateKey "ecdsa" | b64enc) | genSignedCert "a" nil nil 1"#,
            "doesn't match",
        ),
    ];
    for (call, cause) in cases {
        let error = render(&format!("{CA}{{{{ $_ := {call} }}}}")).unwrap_err().to_string();
        assert!(error.contains(cause), "{call}: {error}");
    }
}

/// Making these keys would take minutes.
#[test]
fn unread_certificates_cost_no_key() {
    let template = r#"{{ range 1500 }}{{ $_ := genCA "ca" 1 | genSignedCert "a" nil nil 1 }}{{ end }}done"#;
    assert_eq!(render(template).unwrap(), "done");
}
