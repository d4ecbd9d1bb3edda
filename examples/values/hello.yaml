audience: platform team
