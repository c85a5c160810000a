use anyhow::Result;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

/// A throwaway CA and its certificate for loopback, as PEM.
pub struct Pki {
    pub ca: String,
    pub certificate: String,
    pub key: String,
    /// A client certificate for a cluster admin, and its key.
    pub admin: (String, String),
    /// Signs service account tokens.
    pub token_key: KeyPair,
}

impl Pki {
    pub fn new() -> Result<Self> {
        let mut ca = CertificateParams::default();
        ca.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        ca.distinguished_name.push(DnType::CommonName, "Berth sandbox CA");
        let ca = CertifiedIssuer::self_signed(ca, KeyPair::generate()?)?;
        let key = KeyPair::generate()?;
        let certificate =
            CertificateParams::new(["127.0.0.1".to_owned(), "localhost".to_owned()])?.signed_by(&key, &ca)?;
        let (mut admin, admin_key) = (CertificateParams::default(), KeyPair::generate()?);
        admin.distinguished_name.push(DnType::CommonName, "certified-admin");
        admin.distinguished_name.push(DnType::OrganizationName, "system:masters");
        Ok(Self {
            admin: (admin.signed_by(&admin_key, &ca)?.pem(), admin_key.serialize_pem()),
            ca: ca.pem(),
            certificate: certificate.pem(),
            key: key.serialize_pem(),
            token_key: KeyPair::generate()?,
        })
    }
}
