name: kubernetes
