<powershell>
& (Join-Path $env:ProgramFiles 'Amazon\EKS\Start-EKSBootstrap.ps1') -EKSClusterName 'shop' -APIServerEndpoint 'https://api.example.com' -Base64ClusterCA 'Q0E=' -ServiceCIDR '10.100.0.0/16' -DNSClusterIP '10.100.0.10' -KubeletExtraArgs '--node-labels=example.com/tier=2,keelson/node-group=batch --register-with-taints=dedicated=batch:NoExecute,dedicated=batch:NoSchedule,spot=:PreferNoSchedule' 3>&1 4>&1 5>&1 6>&1
</powershell>
