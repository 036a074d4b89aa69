# One model-written passage in several languages, and our estimate of its tokens over SmolLM2's count.
english:
  ratio: 1.07
  text: The company's net revenue rose by 12% in 2023, to 4.8 billion euros. The board attributes the growth to stronger demand abroad and to the opening of two factories. Costs of raw materials remained high, and the dividend will not change.
portuguese:
  ratio: 0.75
  text: A receita líquida da empresa subiu 12% em 2023, para 4,8 mil milhões de euros. O conselho atribui o crescimento à maior procura no estrangeiro e à abertura de duas fábricas. Os custos das matérias-primas continuaram elevados, e o dividendo não será alterado.
german:
  ratio: 0.61
  text: Der Nettoumsatz des Unternehmens stieg 2023 um 12 % auf 4,8 Milliarden Euro. Der Vorstand führt das Wachstum auf die stärkere Auslandsnachfrage und die Eröffnung zweier Werke zurück. Die Rohstoffkosten blieben hoch, und die Dividende bleibt unverändert.
russian:
  ratio: 1.12
  text: Чистая выручка компании в 2023 году выросла на 12% и составила 4,8 миллиарда евро. Совет директоров объясняет рост увеличением спроса за рубежом и открытием двух заводов. Затраты на сырьё остались высокими, а дивиденды не изменятся.
arabic:
  ratio: 0.90
  text: ارتفع صافي إيرادات الشركة بنسبة 12% في عام 2023 ليبلغ 4.8 مليار يورو. ويعزو مجلس الإدارة النمو إلى زيادة الطلب في الخارج وافتتاح مصنعين. وظلت تكاليف المواد الخام مرتفعة، ولن تتغير توزيعات الأرباح.
chinese:
  ratio: 0.54
  text: 公司2023年净收入增长12%，达到48亿欧元。董事会认为，增长源于海外需求增强以及两家工厂的投产。原材料成本依然较高，股息将保持不变。
japanese:
  ratio: 0.57
  text: 同社の2023年の純売上高は12%増の48億ユーロとなった。取締役会は、海外需要の拡大と二つの工場の開設が成長の要因だとしている。原材料費は高止まりしており、配当は据え置かれる。
