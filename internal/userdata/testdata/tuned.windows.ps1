<powershell>
$preBootstrap = Join-Path $env:TEMP 'keelson-pre-bootstrap.ps1'
[IO.File]::WriteAllBytes($preBootstrap, [Convert]::FromBase64String('77u/ZWNobyBoZWxsbwo='))
& $preBootstrap
Remove-Item $preBootstrap
& (Join-Path $env:ProgramFiles 'Amazon\EKS\Start-EKSBootstrap.ps1') -EKSClusterName 'shop' -APIServerEndpoint 'https://api.example.com' -Base64ClusterCA 'Q0E=' -ServiceCIDR '172.20.0.0/16' -DNSClusterIP '172.20.0.10' -KubeletExtraArgs '--node-labels=example.com/tier=2,keelson/node-group=batch --register-with-taints=dedicated=batch:NoExecute,dedicated=batch:NoSchedule,spot=:PreferNoSchedule --max-pods=110 --v=2' 3>&1 4>&1 5>&1 6>&1
</powershell>
