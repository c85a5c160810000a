//! The fields that Berth reads of a pod or a node, by their numbers in Kubernetes' `generated.proto`, which never change.
//!
//! A rule that reads one more field needs it here, and in the objects of the test `protobuf`.

use k8s_openapi::{
    api::core::v1::{
        Affinity, Container, ContainerState, ContainerStateRunning, ContainerStateTerminated,
        ContainerStateWaiting, ContainerStatus, NodeAffinity, NodeSelector, NodeSelectorRequirement,
        NodeSelectorTerm, NodeSpec, PodAffinity, PodAffinityTerm, PodAntiAffinity, PodCondition, PodSpec,
        PodStatus, PreferredSchedulingTerm, ResourceRequirements, Taint, Toleration, WeightedPodAffinityTerm,
    },
    apimachinery::pkg::{
        api::resource::Quantity,
        apis::meta::v1::{LabelSelector, LabelSelectorRequirement, ListMeta, ObjectMeta, OwnerReference},
    },
};

use super::{
    DecodeError,
    wire::{Decode, Value},
};
use crate::objects::{
    node::{Room, StoredNode},
    pod::StoredPod,
};

macro_rules! messages {
    ($($message:ident { $($number:literal: $member:tt),* })*) => {$(
        impl Decode for $message {
            fn decode(&mut self, message: Value) -> Result<(), DecodeError> {
                message.fields(|number, value| match number {
                    $($number => self.$member.decode(value),)*
                    _ => Ok(()),
                })
            }
        }
    )*};
}

messages! {
    ListMeta { 2: resource_version }
    ObjectMeta {
        1: name, 3: namespace, 5: uid, 6: resource_version, 8: creation_timestamp, 9: deletion_timestamp,
        11: labels, 13: owner_references
    }
    OwnerReference { 1: kind, 3: name, 4: uid, 5: api_version, 6: controller, 7: block_owner_deletion }
    Quantity { 1: 0 }

    StoredNode { 1: metadata, 2: spec, 3: status }
    NodeSpec { 4: unschedulable, 5: taints }
    Taint { 1: key, 2: value, 3: effect }
    Room { 2: allocatable }

    StoredPod { 1: metadata, 2: spec, 3: status }
    PodSpec { 2: containers, 7: node_selector, 10: node_name, 18: affinity, 20: init_containers, 22: tolerations }
    Container { 8: resources, 24: restart_policy }
    ResourceRequirements { 1: limits, 2: requests }
    Toleration { 1: key, 2: operator, 3: value, 4: effect, 5: toleration_seconds }

    Affinity { 1: node_affinity, 2: pod_affinity, 3: pod_anti_affinity }
    NodeAffinity {
        1: required_during_scheduling_ignored_during_execution, 2: preferred_during_scheduling_ignored_during_execution
    }
    NodeSelector { 1: node_selector_terms }
    NodeSelectorTerm { 1: match_expressions, 2: match_fields }
    NodeSelectorRequirement { 1: key, 2: operator, 3: values }
    PreferredSchedulingTerm { 1: weight, 2: preference }
    PodAffinity {
        1: required_during_scheduling_ignored_during_execution, 2: preferred_during_scheduling_ignored_during_execution
    }
    PodAntiAffinity {
        1: required_during_scheduling_ignored_during_execution, 2: preferred_during_scheduling_ignored_during_execution
    }
    PodAffinityTerm {
        1: label_selector, 2: namespaces, 3: topology_key, 4: namespace_selector, 5: match_label_keys,
        6: mismatch_label_keys
    }
    WeightedPodAffinityTerm { 1: weight, 2: pod_affinity_term }
    LabelSelector { 1: match_labels, 2: match_expressions }
    LabelSelectorRequirement { 1: key, 2: operator, 3: values }

    PodStatus { 1: phase, 2: conditions, 4: reason, 8: container_statuses, 10: init_container_statuses }
    PodCondition { 1: type_, 2: status, 4: last_transition_time, 5: reason, 6: message }
    ContainerStatus { 1: name, 2: state, 3: last_state, 5: restart_count }
    ContainerState { 1: waiting, 2: running, 3: terminated }
    ContainerStateWaiting { 1: reason, 2: message }
    ContainerStateRunning { 1: started_at }
    ContainerStateTerminated { 1: exit_code, 3: reason, 6: finished_at }
}
