//! kubeadm patches.
