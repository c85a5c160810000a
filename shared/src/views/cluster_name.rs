/// What admins call a cluster. OpenShift's API server is at `api.NAME.DOMAIN`, and other tools put the
/// name into the kubeconfig's context.
pub fn cluster_name(address: &str, context: Option<&str>) -> Option<String> {
    let host = address.split_once("://").map_or(address, |(_, rest)| rest).split([':', '/']).next()?;
    let of_context = || match context?.split('/').collect::<Vec<_>>().as_slice() {
        // As `oc login` writes it, or as an ARN ends.
        [_, cluster, _] | [.., cluster] => Some(*cluster),
        [] => None,
    };
    let name = host.strip_prefix("api.").or(host.strip_prefix("api-int.")).or_else(of_context)?;
    (!name.is_empty()).then(|| name.to_owned())
}
